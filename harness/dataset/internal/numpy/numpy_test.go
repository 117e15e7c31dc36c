package numpy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestHalves(t *testing.T) {
	got := make([]float64, 4)
	decodeHalves(got, []byte{0x00, 0x01, 0xc1, 0x00, 0x7b, 0xff, 0xfc, 0x00}, binary.BigEndian)
	if want := []float64{0x1p-24, -2.5, 65504, math.Inf(-1)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func withHeader(version byte, dictionary string) []byte {
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(dictionary)))
	if version == 1 {
		length = length[:2]
	}
	return slices.Concat([]byte(Signature), []byte{version, 0}, length, []byte(dictionary))
}

var dictionaries = []string{
	"{'descr': '>f8', 'fortran_order': True, 'shape': (200, 785), }   \n",
	"{'descr': '>f8', 'fortran_order': True, 'shape': (200, 785)}",
	"{'shape': (200, 785), 'fortran_order': True, 'descr': '>f8'}\n",
	"{u'descr': u'>f8', u'fortran_order': True, u'shape': (200L, 785L), }",
	"{'descr': '>d', 'fortran_order': True, 'shape': (200, 785)}",
	`{"fortran_order":True,"shape":(200,785,),"descr":">f8"}`,
	" { 'descr' : '>f8' ,\n 'fortran_order' : True , 'shape' : ( 200 , 785 ) } ",
}

func TestHeaders(t *testing.T) {
	for _, dictionary := range dictionaries {
		for _, version := range []byte{1, 2, 3} {
			file := withHeader(version, dictionary)
			h, err := readHeader(bytes.NewReader(file))
			if err != nil || h.rows != 200 || h.columns != 785 || !h.fortranOrder || h.size != 8 || h.order != binary.BigEndian || h.length != int64(len(file)) {
				t.Errorf("version %d, %q: %+v, %v", version, dictionary, h, err)
			}
		}
	}
}

func TestHeaderRefusals(t *testing.T) {
	for dictionary, want := range map[string]string{
		"{'descr': '<f8', 'shape': (2, 3)}":                                            "damaged",
		"{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3)":                     "damaged",
		"{'descr': '<f8', 'fortran_order': 'no', 'shape': (2, 3)}":                     "damaged",
		"{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), 'more': True}":      "damaged",
		"{'descr': [('a', '<f8')], 'fortran_order': False, 'shape': (2,)}":             "named fields",
		"{'descr': '<c16', 'fortran_order': False, 'shape': (2, 3)}":                   "<c16",
		"{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3, 4)}":                 "(2, 3, 4)",
		"{'descr': '<f8', 'fortran_order': False, 'shape': (-2, 3)}":                   "(-2, 3)",
		"{'descr': '<f8', 'fortran_order': False, 'shape': (0, 3)}":                    "no rows",
		"{'descr': '<f8', 'fortran_order': False, 'shape': (2, 99999999999999999999)}": "limit",
	} {
		if _, err := readHeader(bytes.NewReader(withHeader(1, dictionary))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", dictionary, err, want)
		}
	}
	if _, err := readHeader(bytes.NewReader(withHeader(4, dictionaries[0]))); err == nil || !strings.Contains(err.Error(), "version 4.0") {
		t.Errorf("version 4: %v", err)
	}
}

// A header that is accepted must describe a matrix, by sizes that are written in it.
func FuzzHeader(f *testing.F) {
	for i, dictionary := range dictionaries {
		f.Add(withHeader(byte(1+i%3), dictionary))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		h, err := readHeader(bytes.NewReader(file))
		if err != nil {
			return
		}
		shape := regexp.MustCompile(fmt.Sprintf(`\(\s*0*%dL?\s*,\s*0*%dL?\s*,?\s*\)`, h.rows, h.columns))
		if h.rows < 1 || h.columns < 1 || h.size < 1 || h.length > int64(len(file)) || !shape.Match(file[:h.length]) {
			t.Errorf("%q gives %+v", file, h)
		}
	})
}
