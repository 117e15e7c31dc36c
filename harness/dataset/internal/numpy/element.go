package numpy

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// element is a type that a NumPy matrix can hold.
type element struct {
	size   int
	decode func(to []float64, from []byte, order binary.ByteOrder)
}

var elements = map[string]element{
	"f2": {2, decodeHalves}, "f4": elementOf[float32](), "f8": elementOf[float64](), "b1": elementOf[uint8](),
	"i1": elementOf[int8](), "i2": elementOf[int16](), "i4": elementOf[int32](), "i8": elementOf[int64](),
	"u1": elementOf[uint8](), "u2": elementOf[uint16](), "u4": elementOf[uint32](), "u8": elementOf[uint64](),
}

// elementNamed returns the element of a type such as f8, which NumPy also knows as d and float64. Its size is 0 if there is none.
func elementNamed(name string) element {
	short := map[string]string{
		"e": "f2", "f": "f4", "d": "f8", "?": "b1", "b": "i1", "h": "i2", "i": "i4", "q": "i8", "B": "u1", "H": "u2", "I": "u4", "Q": "u8",
		"float16": "f2", "float32": "f4", "float64": "f8", "bool": "b1",
		"int8": "i1", "int16": "i2", "int32": "i4", "int64": "i8", "uint8": "u1", "uint16": "u2", "uint32": "u4", "uint64": "u8",
	}
	return elements[cmp.Or(short[name], name)]
}

func elementOf[E float32 | float64 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64]() element {
	size := binary.Size(E(0))
	return element{size, func(to []float64, from []byte, order binary.ByteOrder) {
		var piece [1024]E
		for part := range slices.Chunk(to, len(piece)) {
			n, _ := binary.Decode(from, order, piece[:len(part)]) // from has an element for each of to
			for k := range part {
				part[k] = float64(piece[k])
			}
			from = from[n:]
		}
	}}
}

// decodeHalves decodes float16: a sign, 5 bits of exponent and 10 of fraction.
func decodeHalves(to []float64, from []byte, order binary.ByteOrder) {
	for k := range to {
		half := uint32(order.Uint16(from[2*k:]))
		single := half>>15<<31 | half&0x7fff<<13
		if half&0x7c00 == 0x7c00 { // infinite, or NaN
			single |= 0xff << 23
		}
		to[k] = float64(math.Float32frombits(single)) * (1 << (127 - 15))
	}
}
