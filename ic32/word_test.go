package ic32_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ic/ic/ic32"
)

const lastVal = 1<<26 - 1

func TestNarrowWordsAreTheSpecs(t *testing.T) {
	check := func(word, tag uint32, kind ic32.Kind) {
		assert.Equal(t, tag<<26|lastVal, word, "%s, tag %#x", kind, tag)
		assert.Equal(t, tag, ic32.Tag(word))
		assert.Equal(t, kind, ic32.KindOf(word))
		assert.EqualValues(t, lastVal, ic32.Val(word))
		assert.Equal(t, kind == ic32.Dup0 || kind == ic32.Dup1, ic32.IsDup(word))
		assert.False(t, ic32.IsSub(word))
		assert.True(t, ic32.IsSub(word|1<<31))

		wide := ic32.Convert[uint64](word)
		assert.Equal(t, kind, ic32.KindOf(wide))
		assert.EqualValues(t, lastVal, ic32.Val(wide))
		assert.Equal(t, word, ic32.Convert[uint32](wide))
		assert.Equal(t, wide|1<<63, ic32.Convert[uint64](word|1<<31))
	}
	for tag, kind := range []ic32.Kind{ic32.Var, ic32.Lam, ic32.App, ic32.Era, ic32.Num, ic32.Suc, ic32.Swi, ic32.Tmp} {
		check(ic32.Make[uint32](kind, lastVal), uint32(tag), kind)
	}
	for first, kind := range map[uint32]ic32.Kind{0x08: ic32.Sup, 0x10: ic32.Dup0, 0x18: ic32.Dup1} {
		for label := range uint32(8) {
			word := ic32.MakeLabelled[uint32](kind, label, lastVal)
			check(word, first+label, kind)
			assert.Equal(t, label, ic32.Label(word))
			assert.Equal(t, label, ic32.Label(ic32.Convert[uint64](word)))
		}
	}
}

func TestWideFieldsDoNotOverlap(t *testing.T) {
	const val, ext, label = 1<<32 - 1, ic32.Exts - 1, ic32.WideLabels - 1
	for kind := range ic32.Sup {
		word := ic32.MakeExt(kind, ext, val)
		assert.Equal(t, kind, ic32.KindOf(word))
		assert.Equal(t, uint32(ext), ic32.Ext(word))
		assert.Equal(t, ic32.Loc(val), ic32.Val(word))
	}
	for _, kind := range []ic32.Kind{ic32.Sup, ic32.Dup0, ic32.Dup1} {
		word := ic32.MakeLabelled[uint64](kind, label|ic32.ResultDup, val)
		assert.Equal(t, kind, ic32.KindOf(word))
		assert.Equal(t, uint32(label), ic32.Label(word))
		assert.True(t, ic32.IsResultDup(word))
		assert.False(t, ic32.IsSub(word))
	}
}

func testAnnihilates[W ic32.Word](t *testing.T) {
	sup := ic32.MakeLabelled[W](ic32.Sup, 5, 9)
	assert.True(t, ic32.Annihilates(ic32.MakeLabelled[W](ic32.Dup0, 5, 1), sup))
	assert.True(t, ic32.Annihilates(ic32.MakeLabelled[W](ic32.Dup1, 5, 1), sup))
	assert.False(t, ic32.Annihilates(ic32.MakeLabelled[W](ic32.Dup0, 4, 1), sup))
	assert.False(t, ic32.Annihilates(sup, sup))
	assert.False(t, ic32.Annihilates(ic32.Make[W](ic32.Suc, 1), sup))
}

func TestOnlyEqualLabelsMeet(t *testing.T) {
	t.Run("32", testAnnihilates[uint32])
	t.Run("64", testAnnihilates[uint64])
	lambda := ic32.MakeExt(ic32.Lam, 3, 1)
	assert.True(t, ic32.Applies(ic32.MakeExt(ic32.App, 3, 2), lambda))
	assert.False(t, ic32.Applies(ic32.MakeExt(ic32.App, 2, 2), lambda))
}
