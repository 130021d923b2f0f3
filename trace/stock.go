package trace

import (
	"strconv"
	"strings"

	"github.com/ic/ic/internal/limit"
)

// What the budget is charged for small objects, with the slack of what holds them.
const mapEntryBytes, spellingBytes, stemBytes = 64, 96, 256

// stem is the name that the source gives a variable. Each variable of that stem
// is called by it, or by it and a number.
type stem struct {
	bare     spelling
	numbered *series
}

// series is the names x0, x1, … of one prefix, less those that the source uses.
type series struct {
	prefix    string
	spellings []*spelling
	numbers   int // how many have been tried
	firstFree int // no spelling before it is free
}

// spelling is a name that at most one variable holds.
type spelling struct {
	text   string
	held   bool
	series *series
	index  int
}

func (s *spelling) release() {
	if s.held = false; s.series != nil {
		s.series.firstFree = min(s.series.firstFree, s.index)
	}
}

// stock hands out names, no two alike.
type stock struct {
	budget    *limit.Budget
	charged   int             // for stems and spellings
	written   map[string]bool // the source's names; true for those of constants
	stems     map[string]*stem
	allSeries map[string]*series
}

func newStock(budget *limit.Budget, names, constants []string) *stock {
	budget.Charge(len(names) * mapEntryBytes)
	s := &stock{budget: budget, written: make(map[string]bool, len(names)), stems: map[string]*stem{}, allSeries: map[string]*series{}}
	for _, name := range names {
		s.written[name] = false
	}
	for _, name := range constants {
		s.written[name] = true
	}
	return s
}

func (s *stock) reset() {
	clear(s.stems)
	clear(s.allSeries)
	s.budget.Release(s.charged)
	s.charged = 0
}

func (s *stock) charge(bytes int) {
	s.budget.Charge(bytes)
	s.charged += bytes
}

func (s *stock) stem(name string) *stem {
	if known := s.stems[name]; known != nil {
		return known
	}
	s.charge(stemBytes)
	prefix := name
	if strings.TrimRight(name, "0123456789") != name {
		prefix += "_"
	}
	if s.allSeries[prefix] == nil {
		s.allSeries[prefix] = &series{prefix: prefix}
	}
	s.stems[name] = &stem{spelling{text: name, held: s.written[name]}, s.allSeries[prefix]}
	return s.stems[name]
}

// take holds the first free name of a stem. Only an original may have the bare one.
func (s *stock) take(from *stem, original bool) *spelling {
	if original && !from.bare.held {
		from.bare.held = true
		return &from.bare
	}
	list := from.numbered
	for list.firstFree < len(list.spellings) && list.spellings[list.firstFree].held {
		list.firstFree++
	}
	for ; list.firstFree == len(list.spellings); list.numbers++ {
		text := list.prefix + strconv.Itoa(list.numbers)
		if _, isWritten := s.written[text]; !isWritten {
			s.charge(spellingBytes + len(text))
			list.spellings = append(list.spellings, &spelling{text: text, series: list, index: list.firstFree})
		}
	}
	list.spellings[list.firstFree].held = true
	return list.spellings[list.firstFree]
}
