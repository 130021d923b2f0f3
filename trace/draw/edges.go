package draw

type point struct{ x, y int }

// topPort is where the edge from a node's parent ends.
func (n *node) topPort() point {
	if n.form == box && n.strict == nil {
		return point{n.x, n.y - portLength}
	}
	return point{n.x, n.y}
}

// bottomPort is where the edge to the i-th child starts.
func (n *node) bottomPort(i int) point {
	port := point{n.x + (2*i+1-len(n.children))*portPitch/2, n.bottom()}
	if n.children[i] == n.strict {
		port.y += portLength
	}
	return port
}

func (n *node) sidePort() point { return point{n.x + n.side*n.w/2, n.middle()} }

// sideEraser is the centre of the eraser of an unused binder.
func (n *node) sideEraser() point {
	return point{n.x - n.w/2 - eraserReach + eraserRadius, n.middle()}
}

// course is the corners of the wire from a mention to its binder.
func (n *node) course() []point {
	binder, level := n.reads.binder, n.reads.level
	corners := []point{{n.x, n.bottom()}, {n.x, level}}
	if level != binder.middle() {
		corners = append(corners, point{binder.lane(), level}, point{binder.lane(), binder.middle()})
	}
	return append(corners, binder.sidePort())
}
