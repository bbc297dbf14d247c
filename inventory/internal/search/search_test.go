package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/invgen/invgen/inventory/internal/search"
)

func everything(documents int) []uint64 {
	return slices.Repeat([]uint64{^uint64(0)}, documents/64+1)
}

var vocabulary = strings.Fields(`list get delete remove create issue issues repository repo repositories pull request pr
	key vault keyvault the of my weather forecast label labels labelled 文件 删除 файл файлы`)

func randomText(random *rand.Rand, most int, separator string) string {
	words := make([]string, random.IntN(most+1))
	for i := range words {
		words[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(words, separator)
}

func TestHiddenDocumentsHaveNoEffect(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		var all, shown []search.Document
		var places []int
		var visible []uint64
		share := random.Float64()
		for i := range random.IntN(150) {
			all = append(all, search.Document{
				Name:        randomText(random, 3, "_"),
				Aliases:     strings.Fields(randomText(random, 1, "")),
				Title:       randomText(random, 2, " "),
				Toolsets:    strings.Fields(randomText(random, 2, " ")),
				Description: randomText(random, 5, " ") + ". " + randomText(random, 20, " "),
				InputSchema: fmt.Sprintf(`{"properties":{%q:{"description":%q}}}`, randomText(random, 2, "_"), randomText(random, 9, " ")),
			})
			if random.Float64() < share {
				visible = append(visible, make([]uint64, i/64+1-len(visible))...)
				visible[i/64] |= 1 << (i % 64)
				shown, places = append(shown, all[i]), append(places, i)
			}
		}
		whole, part := search.NewIndex(all), search.NewIndex(shown)
		for range 30 {
			query, limit := randomText(random, 5, " "), 1+random.IntN(40)
			want := part.Rank(query, everything(len(shown)), limit)
			for i := range want {
				want[i] = places[want[i]]
			}
			if got := whole.Rank(query, visible, limit); !slices.Equal(got, want) {
				t.Fatalf("%q: got %v, want %v", query, got, want)
			}
		}
	}
}
