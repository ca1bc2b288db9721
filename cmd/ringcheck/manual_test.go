package main

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ringcheck/ringcheck/internal/testkit/sample"
)

// clone is absolute, because other tests move to a folder of their own.
var clone, _ = filepath.Abs("../..")

var (
	fence      = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	inlineCode = regexp.MustCompile("`[^`]*`")
	link       = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	// notInAnchors is what GitHub drops from a heading.
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
	// codeLink is how a comment or a message points into the manual.
	codeLink = regexp.MustCompile(`\bdocs/[a-z]+\.md\b`)
)

// prose returns a page without its blocks of code.
func prose(t *testing.T, path string) string { return fence.ReplaceAllString(readFile(t, path), "") }

func anchors(t *testing.T, path string) (all []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(t, path), -1) {
		all = append(all, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return all
}

// brokenLinks returns the links of a page that lead to no file, or to no heading of it.
func brokenLinks(t *testing.T, page string) (broken []string) {
	for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(t, page), "code"), -1) {
		address, err := url.Parse(match[1])
		require.NoError(t, err, page)
		if address.IsAbs() {
			continue
		}
		target := page
		if address.Path != "" {
			target = filepath.Join(filepath.Dir(page), address.Path)
		}
		if _, err := os.Stat(target); err != nil || address.Fragment != "" && !slices.Contains(anchors(t, target), address.Fragment) {
			broken = append(broken, match[1])
		}
	}
	return broken
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	pages := 0
	require.NoError(t, filepath.WalkDir(clone, func(path string, entry fs.DirEntry, err error) error {
		switch filepath.Ext(path) {
		case ".git":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case ".md":
			pages++
			assert.Empty(t, brokenLinks(t, path), path)
		case ".go", ".tmpl", ".yml", ".yaml":
			for _, page := range codeLink.FindAllString(readFile(t, path), -1) {
				assert.FileExists(t, filepath.Join(clone, page), "named in %s", path)
			}
		}
		return err
	}))
	assert.Greater(t, pages, 15)
}

func TestABrokenLinkIsNoticed(t *testing.T) {
	sandbox(t)
	write(t, "a.md", "# A `first` page\n[self](#a-first-page) [b](b.md#two-words) [no file](c.md) [no heading](b.md#in-code)\n")
	write(t, "b.md", "## Two words\n```sh\n# in code\n```\n")
	assert.Equal(t, []string{"c.md", "b.md#in-code"}, brokenLinks(t, "a.md"))
}

// varying is what go test prints differently from run to run, or whenever the engine is tuned.
var varying = regexp.MustCompile(`(?m)^\s*fired .*\n| \([\d.]+s\)|\t[\d.]+s$`)

// TestTheTutorial follows the page as a reader would. It saves each block of Go under the
// name in its first line, applies each diff, runs each block of commands, and compares what
// they print with the text that follows.
func TestTheTutorial(t *testing.T) {
	sample.SkipUnlessWhole(t)
	page := filepath.Join(clone, "docs", "tutorial.md")
	reader := newReader(t)
	var printed string
	followed := fence.ReplaceAllStringFunc(readFile(t, page), func(block string) string {
		match := fence.FindStringSubmatch(block)
		switch language, content := match[1], match[2]; language {
		case "go":
			name, _, _ := strings.Cut(strings.TrimPrefix(content, "// "), "\n")
			write(t, filepath.Join(reader.folder, name), content)
		case "diff":
			reader.run("git apply --unidiff-zero <<'END'\n" + content + "END\n")
		case "sh":
			printed = reader.run(content)
		default:
			return "```text\n" + varying.ReplaceAllString(printed, "") + "```"
		}
		return block
	})
	if *update {
		write(t, page, followed)
	}
	assert.Equal(t, readFile(t, page), followed, "if the change is meant, run this test with -update")
}

// reader has a shell, with a home of its own.
type reader struct {
	t      *testing.T
	env    []string
	folder string
}

func newReader(t *testing.T) *reader {
	sandbox(t)
	home := t.TempDir()
	// Go keeps its caches and its settings.
	kept, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOENV").Output()
	require.NoError(t, err)
	values := strings.Split(string(kept), "\n")
	write(t, filepath.Join(home, ".gitconfig"), "[user]\nname = reader\nemail = reader@example.com\n")
	env := append(os.Environ(), "GOCACHE="+values[0], "GOMODCACHE="+values[1], "GOENV="+values[2],
		"HOME="+home, "GOBIN="+home, fmt.Sprintf("PATH=%s%c%s", home, os.PathListSeparator, os.Getenv("PATH")))
	return &reader{t: t, env: env, folder: clone}
}

// run returns what some commands print. Only a failing go test may fail.
func (r *reader) run(commands string) string {
	r.t.Helper()
	last := filepath.Join(r.t.TempDir(), "folder")
	shell := exec.Command("bash", "-ec", fmt.Sprintf("trap 'pwd >%q' EXIT\n%s", last, commands))
	shell.Dir = r.folder
	shell.Env = r.env
	output, err := shell.CombinedOutput()
	if !strings.Contains(string(output), "--- FAIL") {
		require.NoError(r.t, err, "%s%s", commands, output)
	}
	r.folder = strings.TrimSpace(readFile(r.t, last))
	return string(output)
}
