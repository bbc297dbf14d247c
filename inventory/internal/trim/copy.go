package trim

import (
	"hash/maphash"
	"strconv"

	"github.com/invgen/invgen/internal/jsontoken"
)

// IsCopy reports whether a text repeats some JSON, in any layout and order of
// members. Some servers repeat only the list that they wrap as {"result": …}.
func IsCopy(text string, data []byte) bool {
	original, err := hashOf(data)
	repeats := func(text string) bool {
		hash, textErr := hashOf([]byte(text))
		return err == nil && textErr == nil && hash == original
	}
	return repeats(text) || repeats(`{"result":`+text+`}`)
}

// hashOf is the same for equal values. To sort their members instead would copy
// a value once for each object around it.
func hashOf(data []byte) (uint64, error) {
	compact, err := compacted(data)
	if err != nil {
		return 0, err
	}
	d := document{data: compact}
	hash, _ := d.hash(0)
	return hash, nil
}

// hash also returns where the value at an offset ends.
func (d *document) hash(at int) (hash uint64, end int) {
	combine := func(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }
	kind := jsontoken.KindOf(d.data[at])
	switch kind {
	case '{':
		end = d.eachMember(at, func(name []byte, value int) int {
			inner, end := d.hash(value)
			hash += combine(maphash.Bytes(seed, jsontoken.Unquoted(name)), inner)
			return end
		})
	case '[':
		end = d.eachItem(at, func(item int) int {
			inner, end := d.hash(item)
			hash = combine(hash, inner)
			return end
		})
	case '"':
		end = d.skip(at)
		hash = maphash.Bytes(seed, jsontoken.Unquoted(d.data[at:end]))
	case '0': // 1.0 has become 1 if it went through a Go value
		end = d.skip(at)
		number, _ := strconv.ParseFloat(string(d.data[at:end]), 64)
		hash = maphash.Comparable(seed, number)
	default:
		end = d.skip(at)
	}
	return combine(hash, uint64(kind)), end
}
