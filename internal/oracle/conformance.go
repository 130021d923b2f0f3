package oracle

import (
	"encoding/json"
	"fmt"
	"os"
)

// Case is one line of a conformance file. Each file fills only some fields.
type Case struct {
	// Name is the case's own, or else its number in the file.
	Name    string
	Area    string
	Flags   []string
	Source  string
	Result  string
	Results []string // a set
	Stdout  string   // without its final newline
	Work    *int     // nil if the case leaves it open
	Exit    int
	Stderr  []string // strings that the message must hold
}

// LoadCases reads a file of internal/suite/testdata/conformance.
func LoadCases(path string) ([]Case, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	decoder.DisallowUnknownFields()
	var cases []Case
	for decoder.More() {
		c := Case{Name: fmt.Sprint(len(cases) + 1)}
		if err := decoder.Decode(&c); err != nil {
			return nil, fmt.Errorf("%s: case %d: %w", path, len(cases)+1, err)
		}
		cases = append(cases, c)
	}
	return cases, nil
}
