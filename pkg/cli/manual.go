package cli

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-arbor/pkg/internal/arbor"
	"git-arbor/pkg/internal/config"
)

// manualFiles and the commands' declarations are the one source of help, the
// man pages and docs/commands.md.
//
//go:embed manual/*.md
var manualFiles embed.FS

// A page is one page of the manual, in no particular format.
type page struct {
	name       string // "git-arbor-merge"
	manSection int
	summary    string
	synopsis   string
	sections   []section
	seeAlso    []string // such as "git-arbor(1)"
}

type section struct {
	title  string
	blocks []block
}

// A block has one of its fields set. Text may hold `code` between backticks.
type block struct {
	paragraph string
	code      string
	bullets   []string
	entries   []entry
}

const (
	exitCodesTitle = "Exit codes"
	examplesTitle  = "Examples"
	mainPageRef    = "git-arbor(1)"
	configPageRef  = "git-arbor-config(5)"
)

// guides are the pages that are about no one command, by their name in help.
var guides = map[string]func() (page, error){"arbor": mainPage, "config": configPage}

// documentedCommands lists each family followed by its subcommands.
func documentedCommands() []*command {
	var all []*command
	for _, cmd := range commandsOf("") {
		all = append(append(all, cmd), commandsOf(cmd.name)...)
	}
	return all
}

func allPages() ([]page, error) {
	builders := []func() (page, error){mainPage, configPage}
	for _, cmd := range documentedCommands() {
		builders = append(builders, cmd.page)
	}
	pages := make([]page, len(builders))
	for i, build := range builders {
		var err error
		if pages[i], err = build(); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

func (c *command) page() (page, error) {
	sections, err := readSections(c.slug())
	if err != nil {
		return page{}, err
	}
	g := grammarOf(c)
	if entries := g.entries(); len(entries) > 0 {
		title := "Options"
		if c.isFamily() {
			title = "Subcommands"
		}
		sections = slices.Insert(sections, 1, section{title, []block{{entries: entries}}})
	}
	seeAlso := []string{mainPageRef}
	if family, _ := c.split(); family != "" {
		seeAlso = append(seeAlso, commands[family].pageRef())
	}
	for _, sub := range commandsOf(c.name) {
		seeAlso = append(seeAlso, sub.pageRef())
	}
	return page{"git-arbor-" + c.slug(), 1, c.summary, g.synopsis(), sections, seeAlso}, nil
}

func (c *command) pageRef() string { return "git-arbor-" + c.slug() + "(1)" }

func mainPage() (page, error) {
	sections, err := readSections("arbor")
	if err != nil {
		return page{}, err
	}
	index := section{title: "Commands"}
	for g, title := range groupTitles {
		var entries []entry
		for _, cmd := range commandsIn(group(g)) {
			entries = append(entries, entry{cmd.pageRef(), cmd.summary})
		}
		if len(entries) > 0 {
			index.blocks = append(index.blocks, block{paragraph: title + ":"}, block{entries: entries})
		}
	}
	return page{"git-arbor", 1, tagline, mainSynopsis, slices.Insert(sections, 1, index),
		[]string{configPageRef, "git-worktree(1)", "git-rebase(1)"}}, nil
}

func configPage() (page, error) {
	sections, err := readSections("config")
	if err != nil {
		return page{}, err
	}
	var entries []entry
	for _, key := range config.Keys {
		entries = append(entries, entry{key.Name, fmt.Sprintf("%s A %s. Default: %s.", key.Meaning, key.Type, key.Default)})
	}
	keys := section{"Keys", []block{{entries: entries}}}
	return page{"git-arbor-config", 5, "Configure git-arbor, in arbor.toml or git config", "arbor.toml",
		slices.Insert(sections, 1, keys), []string{mainPageRef, "git-arbor-init(1)", "git-arbor-doctor(1)", "git-config(1)"}}, nil
}

func readSections(slug string) ([]section, error) {
	source, err := manualFiles.ReadFile("manual/" + slug + ".md")
	if err != nil {
		return nil, err
	}
	sections, err := parseSections(source)
	if err != nil {
		return nil, fmt.Errorf("manual/%s.md: %w", slug, err)
	}
	for _, s := range sections {
		for i, b := range s.blocks {
			if b.bullets != nil {
				s.blocks[i] = asEntries(b, s.title == exitCodesTitle)
			}
		}
	}
	return sections, nil
}

// asEntries turns a list whose items all read "`name`: meaning" into entries.
// Exit codes are written by reason, and get their numbers from the verbs' table.
func asEntries(list block, exitCodes bool) block {
	var entries []entry
	for _, item := range list.bullets {
		name, meaning, ok := strings.Cut(item, "`: ")
		if !ok || strings.LastIndex(name, "`") != 0 {
			return list
		}
		entries = append(entries, entry{name[1:], meaning})
	}
	if !exitCodes {
		return block{entries: entries}
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return arbor.Reason(a.name).ExitCode() - arbor.Reason(b.name).ExitCode()
	})
	numbered := []entry{{"0", "Success."}}
	for _, e := range entries {
		numbered = append(numbered, entry{strconv.Itoa(arbor.Reason(e.name).ExitCode()) + " " + e.name, e.meaning})
	}
	return block{entries: numbered}
}
