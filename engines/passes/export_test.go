package passes

import "testing"

// CutSmall makes even short programs go through the passes in pieces.
func CutSmall(t *testing.T, size int) {
	usual := pieceSize
	pieceSize = size
	t.Cleanup(func() { pieceSize = usual })
}
