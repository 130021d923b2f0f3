// Package graph holds directed graphs over small integers, of any depth.
package graph

import "github.com/ic/ic/internal/grow"

// Graph is a set of edges between the vertices from 0 up to its size.
type Graph struct {
	first []int32 // for each vertex, 1 + the index of its latest edge
	edges []edge
}

type edge struct{ to, next int32 }

// New returns a graph without edges.
func New(vertices int) *Graph { return &Graph{first: make([]int32, vertices)} }

// Add adds an edge.
func (g *Graph) Add(from, to int32) {
	g.edges = grow.Push(g.edges, edge{to, g.first[from]})
	g.first[from] = int32(len(g.edges))
}

// Spread marks every vertex that a marked one reaches.
func (g *Graph) Spread(marked []bool) {
	var pending []int32
	for vertex, mark := range marked {
		if mark {
			pending = append(pending, int32(vertex))
		}
	}
	for len(pending) > 0 {
		vertex := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for e := g.first[vertex]; e != 0; e = g.edges[e-1].next {
			if to := g.edges[e-1].to; !marked[to] {
				marked[to] = true
				pending = append(pending, to)
			}
		}
	}
}

// Components gives two vertices the same number if each reaches the other. It
// is Tarjan's algorithm with an explicit stack.
func (g *Graph) Components() []int32 {
	type visit struct{ vertex, edge, order int32 }
	var (
		component = make([]int32, len(g.first)) // 0 until known
		low       = make([]int32, len(g.first)) // 0 until visited
		open      []int32
		path      []visit
		visited   int32
	)
	enter := func(vertex int32) {
		visited++
		low[vertex] = visited
		open = grow.Push(open, vertex)
		path = grow.Push(path, visit{vertex, g.first[vertex], visited})
	}
	for root := range int32(len(g.first)) {
		if low[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			if top.edge != 0 {
				e := g.edges[top.edge-1]
				if low[e.to] == 0 {
					enter(e.to)
					continue
				}
				if component[e.to] == 0 {
					low[top.vertex] = min(low[top.vertex], low[e.to])
				}
				top.edge = e.next
				continue
			}
			for low[top.vertex] == top.order && component[top.vertex] == 0 {
				component[open[len(open)-1]] = top.order
				open = open[:len(open)-1]
			}
			path = path[:len(path)-1]
		}
	}
	return component
}
