// Package graph holds directed graphs over small integers, of any depth.
package graph

import "github.com/ic/ic/internal/limit"

// Graph is a set of edges between the vertices from 0 up to its size.
type Graph struct {
	budget *limit.Budget
	first  []int32 // for each vertex, 1 + the index of its latest edge
	edges  []edge
}

type edge struct{ to, next int32 }

// New returns a graph without edges. All work on it counts against budget.
func New(budget *limit.Budget, vertices int32) *Graph {
	return &Graph{budget: budget, first: limit.Make[int32](budget, int(vertices))}
}

// Size is the number of vertices.
func (g *Graph) Size() int32 { return int32(len(g.first)) }

// Add adds an edge.
func (g *Graph) Add(from, to int32) {
	g.budget.Tick()
	g.edges = limit.Push(g.budget, g.edges, edge{to, g.first[from]})
	g.first[from] = int32(len(g.edges))
}

// Extended returns a copy with more vertices.
func (g *Graph) Extended(more int32) *Graph {
	copied := New(g.budget, g.Size()+more)
	copied.edges = limit.Make[edge](g.budget, 2*len(g.edges))[:len(g.edges)]
	copy(copied.first, g.first)
	copy(copied.edges, g.edges)
	return copied
}

// Reversed returns a copy in which each edge points the other way.
func (g *Graph) Reversed() *Graph {
	reversed := New(g.budget, g.Size())
	reversed.edges = limit.Make[edge](g.budget, len(g.edges))[:0]
	for from, first := range g.first {
		for e := first; e != 0; e = g.edges[e-1].next {
			reversed.Add(g.edges[e-1].to, int32(from))
		}
	}
	return reversed
}

// Spread marks every vertex that a marked one reaches.
func (g *Graph) Spread(marked []bool) {
	var pending []int32
	for vertex, mark := range marked {
		if mark {
			pending = limit.Push(g.budget, pending, int32(vertex))
		}
	}
	for len(pending) > 0 {
		g.budget.Tick()
		vertex := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for e := g.first[vertex]; e != 0; e = g.edges[e-1].next {
			if to := g.edges[e-1].to; !marked[to] {
				marked[to] = true
				pending = limit.Push(g.budget, pending, to)
			}
		}
	}
}

// Gather adds to each vertex's set the sets of all that it reaches.
func Gather[Set ~uint64](g *Graph, sets []Set) {
	g.eachComponent(func(members []int32) {
		var all Set
		for _, vertex := range members {
			all |= sets[vertex]
			for e := g.first[vertex]; e != 0; e = g.edges[e-1].next {
				all |= sets[g.edges[e-1].to]
			}
		}
		for _, vertex := range members {
			sets[vertex] = all
		}
	})
}

// Components gives two vertices the same number if each reaches the other. No
// vertex reaches one with a higher number.
func (g *Graph) Components() []int32 {
	component, count := limit.Make[int32](g.budget, len(g.first)), int32(0)
	g.eachComponent(func(members []int32) {
		for _, vertex := range members {
			component[vertex] = count
		}
		count++
	})
	return component
}

// eachComponent visits the strongly connected components, each after all that it
// reaches. It is Tarjan's algorithm with an explicit stack.
func (g *Graph) eachComponent(visit func(members []int32)) {
	const finished = 1<<31 - 1
	type step struct{ vertex, edge, place int32 }
	var (
		// low is 0 until a vertex is entered. Then it is the lowest place in open,
		// counted from 1, that the vertex is known to reach.
		low  = limit.Make[int32](g.budget, len(g.first))
		open []int32
		path []step
	)
	enter := func(vertex int32) {
		g.budget.Tick()
		open = limit.Push(g.budget, open, vertex)
		low[vertex] = int32(len(open))
		path = limit.Push(g.budget, path, step{vertex, g.first[vertex], low[vertex]})
	}
	for root := range g.Size() {
		if low[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			if top.edge != 0 {
				if e := g.edges[top.edge-1]; low[e.to] == 0 {
					enter(e.to)
				} else {
					low[top.vertex], top.edge = min(low[top.vertex], low[e.to]), e.next
				}
				continue
			}
			if low[top.vertex] == top.place {
				members := open[top.place-1:]
				visit(members)
				for _, vertex := range members {
					low[vertex] = finished
				}
				open = open[:top.place-1]
			}
			path = path[:len(path)-1]
		}
	}
}
