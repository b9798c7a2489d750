package cli

import (
	"fmt"
	"strings"
	"unicode"
)

// manualDate is fixed, so that generating the pages twice gives the same bytes.
const manualDate = "2026-12-25"

func (p page) fileName() string { return fmt.Sprintf("%s.%d", p.name, p.manSection) }

// roff renders the page for man.
func (p page) roff() []byte {
	r := &roffWriter{}
	r.request(`.\" Generated from pkg/cli by "make man".`)
	r.request(fmt.Sprintf(`.TH %s %d %s git-arbor "Git Arbor Manual"`, strings.ToUpper(p.name), p.manSection, manualDate))
	r.request(".nh\n.ad l")
	r.request(".SH NAME")
	r.prose(p.name + " - " + p.summary)
	r.request(".SH SYNOPSIS")
	r.prose("`" + p.synopsis + "`")
	for _, s := range p.sections {
		r.request(".SH " + roffEscape(strings.ToUpper(s.title)))
		for i, b := range s.blocks {
			if i > 0 && (b.paragraph != "" || b.code != "") {
				r.request(".PP")
			}
			r.block(b)
		}
	}
	r.request(".SH SEE ALSO")
	r.prose("`" + strings.Join(p.seeAlso, "`, `") + "`")
	return []byte(r.String())
}

type roffWriter struct{ strings.Builder }

func (r *roffWriter) request(line string) { r.WriteString(line + "\n") }

// text keeps a line that starts with a full stop from being read as a request.
func (r *roffWriter) text(line string) {
	if strings.HasPrefix(line, ".") {
		r.WriteString(`\&`)
	}
	r.WriteString(line + "\n")
}

func (r *roffWriter) prose(text string) {
	for _, line := range wrap(mapSpans(text, roffEscape, roffBold), 76) {
		r.text(line)
	}
}

func (r *roffWriter) block(b block) {
	r.prose(b.paragraph)
	if b.code != "" {
		r.request(".RS 4\n.nf")
		for line := range strings.SplitSeq(b.code, "\n") {
			r.text(roffEscape(strings.TrimRight(line, " ")))
		}
		r.request(".fi\n.RE")
	}
	for _, item := range b.bullets {
		r.request(`.IP \(bu 2`)
		r.prose(item)
	}
	for _, e := range b.entries {
		r.request(".TP 4")
		r.text(roffBold(e.name))
		r.prose(e.meaning)
	}
}

func roffBold(text string) string { return `\fB` + roffEscape(text) + `\fR` }

// roffEscapes keep characters as typed, so that examples can be pasted.
var roffEscapes = map[rune]string{'\\': `\e`, '-': `\-`, '\'': `\(aq`, '`': `\(ga`, '"': `\(dq`, '~': `\(ti`, '^': `\(ha`}

func roffEscape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch escape, special := roffEscapes[r]; {
		case special:
			escaped.WriteString(escape)
		case r > unicode.MaxASCII:
			fmt.Fprintf(&escaped, `\[u%04X]`, r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
