package arbor

// setOf is for asking many times whether a list, which may be long, holds an item.
func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
