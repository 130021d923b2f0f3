package limit

// pieceSize is the size of each piece of a Buffer.
const pieceSize = 64 << 10

// Buffer gathers text within a budget. It grows by adding pieces, so it takes
// little more memory than its text.
type Buffer struct {
	Budget *Budget
	pieces [][]byte // all full but the last
	size   int
}

// Len is the number of bytes that the buffer has.
func (b *Buffer) Len() int { return b.size }

// Pieces are those bytes, in order.
func (b *Buffer) Pieces() [][]byte { return b.pieces }

// Write never returns an error. Like [Make], it stops the phase when the budget ends.
func (b *Buffer) Write(text []byte) (int, error) {
	for rest := text; len(rest) > 0; {
		if b.size%pieceSize == 0 {
			b.pieces = append(b.pieces, Make[byte](b.Budget, pieceSize)[:0])
		}
		piece := &b.pieces[b.size/pieceSize]
		n := min(len(rest), pieceSize-len(*piece))
		*piece, rest, b.size = append(*piece, rest[:n]...), rest[n:], b.size+n
	}
	return len(text), nil
}

// Truncate keeps the first n bytes.
func (b *Buffer) Truncate(n int) {
	count := (n + pieceSize - 1) / pieceSize
	clear(b.pieces[count:])
	if b.pieces, b.size = b.pieces[:count], n; n%pieceSize != 0 {
		b.pieces[count-1] = b.pieces[count-1][:n%pieceSize]
	}
}
