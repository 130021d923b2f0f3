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

// series is the names x0, x1, … of one prefix, except those that the source uses.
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

// namePool hands out names, no two alike.
type namePool struct {
	budget    *limit.Budget
	charged   int             // for stems and spellings
	written   map[string]bool // the source's names; true for those of constants
	stems     map[string]*stem
	allSeries map[string]*series
}

func newNamePool(budget *limit.Budget, names, constants []string) *namePool {
	budget.Charge(len(names) * mapEntryBytes)
	s := &namePool{budget: budget, written: make(map[string]bool, len(names)), stems: map[string]*stem{}, allSeries: map[string]*series{}}
	for _, name := range names {
		s.written[name] = false
	}
	for _, name := range constants {
		s.written[name] = true
	}
	return s
}

func (s *namePool) reset() {
	clear(s.stems)
	clear(s.allSeries)
	s.budget.Release(s.charged)
	s.charged = 0
}

func (s *namePool) charge(bytes int) {
	s.budget.Charge(bytes)
	s.charged += bytes
}

func (s *namePool) stem(name string) *stem {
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

// take claims the first free name of a stem. Only a variable that is no copy may have
// the name without a number.
func (s *namePool) take(from *stem, original bool) *spelling {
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
