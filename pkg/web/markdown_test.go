package web

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestMarkdown(t *testing.T) {
	const elsewhere = ` target="_blank" rel="noopener noreferrer"`
	for source, want := range map[string]string{
		"**a** ~~b~~ `c`":                         "<p><strong>a</strong> <del>b</del> <code>c</code></p>",
		"\ufeff# a\r\n- [x] b":                    "<h1>a</h1>\n<ul>\n<li><input checked=\"\" disabled=\"\" type=\"checkbox\"> b</li>\n</ul>",
		"<script>alert(1)</script>":               "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"a List<T> <img src=x onerror=y>":         "<p>a List&lt;T&gt; &lt;img src=x onerror=y&gt;</p>",
		"[a](javascript:x) [b](JaVaScRiPt:x)":     "<p>a b</p>",
		"[a](java&#115;cript:x) [b](data:,x)":     "<p>a b</p>",
		"<javascript:x> [a](/api/log) [b](//x.y)": "<p>javascript:x a b</p>",
		"[a]\n\n[a]: vbscript:x":                  "<p>a</p>",
		`[a](https://x.test/"on=1)`:               `<p><a href="https://x.test/%22on=1"` + elsewhere + `>a</a></p>`,
		"see https://x.test/#7":                   `<p>see <a href="https://x.test/#7"` + elsewhere + `>https://x.test/#7</a></p>`,
		"![a](https://x.test/a.png)":              `<p><a href="https://x.test/a.png"` + elsewhere + `>a</a></p>`,
		"![a](/etc/a.png) ![](<b&.png>)":          "<p>a b&amp;.png</p>",
		"#7, (#12)":                               `<p><a href="#todos/7" data-todo="7">#7</a>, (<a href="#todos/12" data-todo="12">#12</a>)</p>`,
		"`#7` a#7 #7a #0 \\#7 a/#7":               "<p><code>#7</code> a#7 #7a #0 #7 a/#7</p>",
		"[fix #7](https://x.test)":                `<p><a href="https://x.test"` + elsewhere + `>fix #7</a></p>`,
		"|a|\n|-:|":                               "<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n</table>",
	} {
		if got := strings.TrimSpace(renderMarkdown(source)); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestMarkupPastTheBoundsStaysAsTyped(t *testing.T) {
	t.Parallel()
	fill := func(unit string) string { return strings.Repeat(unit, 120_000/len(unit)) }
	for _, source := range []string{
		fill("[a](") + fill("[a]("), fill("*a ") + fill(" a_"), fill("[") + fill("]"), fill("> ") + fill("- "), fill("a_") + fill("a_"),
		fill("|a") + "\n" + fill("|-") + "\n" + strings.Repeat("a\n", 9000), fill("[a]: b\n") + fill("[c]: d\n"),
		"[a]: https://x.test/" + fill("b") + "\n\n" + fill("[a]\n\n"), fill("a\n-|\n") + fill("a\n"), fill("**a**") + fill("<b>") + fill("c"),
	} {
		t.Run(fmt.Sprintf("%.6s", source), func(t *testing.T) {
			got := renderMarkdown(source + "\n\nthe end")
			if len(got) > 5*len(source) || !strings.Contains(got, "the end") || strings.Contains(got, "<b>") {
				t.Errorf("%d bytes became %d: %.80s", len(source), len(got), got)
			}
		})
	}
}

func FuzzMarkdownMakesOnlyHarmlessTags(f *testing.F) {
	f.Add("# a #1\n- [ ] <b>[x](javascript:y) ![i](p.png \"t\")\n\n|a|\n|-|\n|www.x.test|\n```go\n<i>\n```")
	tags := regexp.MustCompile(`<[^>]*>?`)
	allowed := regexp.MustCompile(`^</?(p|h[1-6]|[uo]l|li|a|img|em|strong|del|code|pre|blockquote|[hb]r|input|table|thead|tbody|t[rhd])` +
		`( (href|src)="((?i:https?)://|mailto:|#|/api/)[^"]*"| (alt|title|data-todo|class|target|rel|start|align|type|checked|disabled)="[^"]*")*>$`)
	f.Fuzz(func(t *testing.T, source string) {
		for _, tag := range tags.FindAllString(render("task", source), -1) {
			if !allowed.MatchString(tag) {
				t.Errorf("it makes %s", tag)
			}
		}
	})
}
