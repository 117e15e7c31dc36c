package simdsgd

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"testing"

	"github.com/simdsgd/simdsgd/internal/audit"
	"github.com/simdsgd/simdsgd/internal/modelfile"
	"github.com/simdsgd/simdsgd/internal/rows"
)

func TestSavedModelsResume(t *testing.T) {
	onAll(t, savedModelsResume[float32], savedModelsResume[float64])
}

// One model is saved and read again and again, through its audits, its widening and its folds.
func savedModelsResume[T Float](t *testing.T, k Kernels[T]) {
	data := randomTable(seeded(), 9, 19)
	for _, scheme := range []Scheme{{Step: 0.05}, {Step: 0.5, Decay: 0.5, Average: WeightedAverage}} {
		config := Config{Loss: Logistic(), Lambda: 2, Intercept: true}
		straight, resumed := must(k.NewModel(19, config, scheme)), must(k.NewModel(0, config, scheme))
		saved := must(straight.MarshalBinary())
		for draws := range slices.Chunk(data.draws(seeded(), 9000), 7) {
			must(0, resumed.UnmarshalBinary(saved))
			for _, i := range draws {
				stepOn(straight, data.rows[i], data.labels[i], 1, i%2 == 0)
				stepOn(resumed, data.rows[i], data.labels[i], 1, i%2 == 0)
			}
			saved = must(resumed.MarshalBinary())
		}
		if !slices.Equal(saved, must(straight.MarshalBinary())) || resumed.Updates() != 9000 {
			t.Errorf("%+v: the bytes differ after %d updates", scheme, resumed.Updates())
		}
		wantSame(t, "weights", resumed.Weights(nil), straight.Weights(nil))
		wantSame(t, "average", resumed.Averaged().Weights(nil), straight.Averaged().Weights(nil))
		wantSame(t, "intercepts", []float64{resumed.Intercept(), resumed.Averaged().Intercept()}, []float64{straight.Intercept(), straight.Averaged().Intercept()})
	}
}

// The fixture took the steps on ((1, 0), 1), ((0, 2), −1) and ((1, 1), 2), with the
// squared loss, λ = 0.5, an intercept, and the scheme {0.25, 0, UniformAverage}.
func TestFormat1StillOpens(t *testing.T) {
	var m Model[float32]
	must(0, m.UnmarshalBinary(must(os.ReadFile("testdata/format1.model"))))
	state := func() []float64 {
		return slices.Concat(m.Weights(nil), []float64{m.Intercept(), float64(m.Updates())}, m.Averaged().Weights(nil), []float64{m.Averaged().Intercept()})
	}
	wantClose(t, "as read", state(), []float64{0.80859375, 0.0703125, 0.5546875, 3, 0.15625, -0.625 / 3, 0.0625}, 1e-7)
	m.Step([]float32{1, 0}, 1)
	wantClose(t, "after a step", state(), []float64{0.61669921875, 0.0615234375, 0.4638671875, 4, 0.3193359375, -0.138671875, 0.185546875}, 1e-7)
}

func withChecksum(data []byte) []byte {
	body := data[:max(0, len(data)-crc32.Size)]
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func TestDamagedModelsAreRefused(t *testing.T) {
	good := must(os.ReadFile("testdata/format1.model"))
	m := must(NewModel[float32](1, Config{Loss: Squared(), Start: []float64{7}}, Scheme{Step: 1}))
	for at := range good {
		flipped := slices.Clone(good)
		flipped[at] ^= 0x10
		if m.UnmarshalBinary(flipped) == nil || m.UnmarshalBinary(good[:at]) == nil {
			t.Errorf("a model changed or cut off at byte %d was read", at)
		}
	}
	for message, change := range map[string]func(*modelfile.Header){
		"in format 2":             func(h *modelfile.Header) { h.Version = 2 },
		"and claims":              func(h *modelfile.Header) { h.Columns = 1 << 24 },
		"claims 1125899906842624": func(h *modelfile.Header) { h.Columns = 1 << 50 },
		"after -1 updates":        func(h *modelfile.Header) { h.Updates = -1 },
		"lambda is -1":            func(h *modelfile.Header) { h.Lambda = -1 },
		"its scale":               func(h *modelfile.Header) { h.Scale = 0 },
	} {
		h, changed := must(modelfile.ReadHeader(good)), slices.Clone(good)
		change(&h)
		must(binary.Encode(changed, binary.LittleEndian, h))
		wantError(t, message, m.UnmarshalBinary(withChecksum(changed)))
	}
	badColumn := slices.Clone(good)
	badColumn[len(good)-crc32.Size-binary.Size(audit.Column{})] = 2 // the number of the audit's last column
	wantError(t, "its audit", m.UnmarshalBinary(withChecksum(badColumn)))
	wantSame(t, "after the refusals", m.Weights(nil), []float64{7})
	wantError(t, "takes float32 examples, not float64", new(Model[float64]).UnmarshalBinary(good))
	_, err := new(Model[float32]).MarshalBinary()
	wantError(t, "zero Model", err)
}

// Whatever is accepted can be trained and saved again.
func FuzzUnmarshalBinary(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/format1.model")))
	f.Add(must(must(NewModel[float32](3, Config{Loss: Hinge()}, Scheme{Step: 1e-20})).MarshalBinary()))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m, again Model[float32]
		if m.UnmarshalBinary(withChecksum(data)) != nil {
			return
		}
		for range 40 {
			m.Step(slices.Repeat([]float32{1}, m.Columns()), 1)
		}
		if err := again.UnmarshalBinary(must(m.MarshalBinary())); err != nil {
			t.Fatal(err)
		}
		wantSame(t, "weights", again.Weights(nil), m.Weights(nil))
	})
}

// Every derivative is 0, so the first audit goes on after it has sampled its columns.
func TestAModelResumesLateInAnAudit(t *testing.T) {
	straight := must(NewModel[float32](1, Config{Loss: Hinge(), Start: []float64{2}}, Scheme{Step: 0.1}))
	for range rows.SampleRows + 1 {
		straight.Step([]float32{1}, 1)
	}
	var resumed Model[float32]
	must(0, resumed.UnmarshalBinary(must(straight.MarshalBinary())))
	straight.Step([]float32{1}, 1)
	resumed.Step([]float32{1}, 1)
	if !slices.Equal(must(resumed.MarshalBinary()), must(straight.MarshalBinary())) {
		t.Error("the bytes differ")
	}
}

// A huge margin widens the weights only in a step that does more than call the kernel.
func TestReadingAModelChangesNoLaterStep(t *testing.T) {
	straight := must(NewModel[float32](1, Config{Loss: Logistic(), Lambda: 0.1}, Scheme{Step: 0.1, Average: UniformAverage}))
	for range 100 {
		straight.Step([]float32{0.3}, 1)
	}
	var resumed Model[float32]
	must(0, resumed.UnmarshalBinary(must(straight.MarshalBinary())))
	for _, x := range []float32{1e15, 0.3} {
		straight.Step([]float32{x}, 1)
		resumed.Step([]float32{x}, 1)
	}
	wantSame(t, "weights", resumed.Weights(nil), straight.Weights(nil))
}
