package parsed

import (
	"io"
	"slices"
	"testing"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
)

// Peak memory stays near the size of the matrix only if each block goes once it is stored.
func TestStoringFreesTheBlocks(t *testing.T) {
	const chunks = 5
	taken := 0
	format := Format{
		Next: func([]byte) (Chunk, error) {
			taken++
			if taken > chunks {
				return Chunk{}, io.EOF
			}
			return Chunk{Line: taken}, nil
		},
		Parse: func(b *Batch, _ []byte) error {
			b.Add(1, 2)
			b.EndRow()
			return nil
		},
	}
	var log message.Log
	rows, err := Collect[float32](t.Context(), format, Options{}, &log)
	if err != nil {
		t.Fatal(err)
	}
	src, err := rows.Source(t.Context(), &log)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := store.Store(t.Context(), src, store.Options{}, &log)
	if err != nil || stored.Matrix.Rows() != chunks {
		t.Fatalf("stored %+v, %v", stored, err)
	}
	if !slices.Equal(rows.blocks, make([]*block[float32], chunks)) {
		t.Errorf("blocks are still held: %v", rows.blocks)
	}
}
