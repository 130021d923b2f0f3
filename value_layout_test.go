package ic

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ic/ic/reduce"
)

func TestValueIsLaidOutAsTheReducersData(t *testing.T) {
	layout := func(of reflect.Type) (fields []string) {
		for field := range of.Fields() {
			kind := field.Type.String()
			if field.Type == reflect.SliceOf(of) {
				kind = "a slice of itself"
			}
			fields = append(fields, fmt.Sprint(field.Name, field.Offset, kind))
		}
		return fields
	}
	assert.Equal(t, layout(reflect.TypeFor[reduce.Data]()), layout(reflect.TypeFor[Value]()))
}
