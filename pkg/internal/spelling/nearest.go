// Package spelling guesses what a mistyped command, flag or key was meant to be.
package spelling

import "strings"

// Nearest gives the choice that word is most likely a slip for, or "".
func Nearest(word string, choices []string) string {
	word = strings.ToLower(word)
	best, bestDistance := "", min(len(word)/2, 2+len(word)/8)+1
	for _, choice := range choices {
		distance := editDistance(word, strings.ToLower(choice))
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(choice), word) {
			distance = min(distance, 1)
		}
		if distance < bestDistance {
			best, bestDistance = choice, distance
		}
	}
	return best
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b string) int {
	var beforeLast, last []int
	for i := range len(a) + 1 {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = last[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(last[j], row[j-1], beforeLast[j-2])
			default:
				row[j] = 1 + min(last[j], row[j-1], last[j-1])
			}
		}
		beforeLast, last = last, row
	}
	return last[len(b)]
}
