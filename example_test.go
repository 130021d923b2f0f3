package ic_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"sync"
	"testing/fstest"
	"time"

	"github.com/ic/ic"
)

func Example() {
	program, err := ic.Compile("answer.ic", "(λx.+x 41)")
	if err != nil {
		log.Fatal(err)
	}
	machine := program.NewMachine(ic.Options{})
	defer machine.Close()
	result, err := machine.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result, "in", machine.Stats().Work, "interactions")
	// Output: 42 in 2 interactions
}

// One program serves many machines at once, each with its own arguments.
func ExampleProgram_NewMachine() {
	program, err := ic.Compile("square.hvm4", "@main = λ&n. n * n")
	if err != nil {
		log.Fatal(err)
	}
	squares := make([]uint32, 5)
	var group sync.WaitGroup
	for n := range squares {
		group.Go(func() {
			machine := program.NewMachine(ic.Options{Args: []ic.Value{ic.Num(uint32(n))}})
			defer machine.Close()
			result, err := machine.Run(context.Background())
			if err != nil {
				log.Fatal(err)
			}
			squares[n] = result.Number()
		})
	}
	group.Wait()
	fmt.Println(squares)
	// Output: [0 1 4 9 16]
}

// A run that stops at a limit goes on once the limit is raised.
func ExampleStop() {
	program, err := ic.Compile("count.ic", "+++++0")
	if err != nil {
		log.Fatal(err)
	}
	machine := program.NewMachine(ic.Options{MaxSteps: 3, MaxMemory: 16 << 20})
	defer machine.Close()
	_, err = machine.Run(context.Background())
	var stop *ic.Stop
	if errors.As(err, &stop) {
		fmt.Println(stop.Outcome, "after", stop.Work)
	}
	machine.SetMaxSteps(ic.NoStepLimit)
	fmt.Println(machine.Run(context.Background()))
	// Output:
	// step-limit after 3
	// 5 <nil>
}

// A context ends a run that would not end by itself.
func ExampleMachine_Run() {
	program, err := ic.Compile("loop.ic", "(λx.(x x) λx.(x x))")
	if err != nil {
		log.Fatal(err)
	}
	machine := program.NewMachine(ic.Options{})
	defer machine.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	_, err = machine.Run(ctx)
	fmt.Println(ic.OutcomeOf(err), errors.Is(err, context.DeadlineExceeded))
	// Output: time-limit true
}

// Results are found one by one, so there may be infinitely many.
func ExampleMachine_Results() {
	program, err := ic.Compile("naturals.ic", "@main = &0{0,+@main}")
	if err != nil {
		log.Fatal(err)
	}
	machine := program.NewMachine(ic.Options{Goal: ic.Lines})
	defer machine.Close()
	for result, err := range machine.Results(context.Background()) {
		if err != nil {
			log.Fatal(err)
		}
		if fmt.Println(result); result.Number() == 2 {
			break
		}
	}
	// Output:
	// 0
	// 1
	// 2
}

func ExampleTerm() {
	program, err := ic.Compile("pair.ic", "&7{+1,λx.x}")
	if err != nil {
		log.Fatal(err)
	}
	machine := program.NewMachine(ic.Options{})
	defer machine.Close()
	pair, err := machine.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	number, lambda := pair.Child(0), pair.Child(1)
	fmt.Println(pair.Kind() == ic.Superposition, pair.Label(), number.Number())
	fmt.Println(lambda, lambda.Child(0).Binder() == lambda.Binder())
	// Output:
	// true 7 2
	// λa.a true
}

// Data passes from Go to the program, to a host function, and back.
func ExampleFunc() {
	upper := ic.Func{Arity: 1, Call: func(arguments []ic.Value) (ic.Value, error) {
		text, isText := arguments[0].Text()
		if !isText {
			return ic.Value{}, errors.New("it takes a string")
		}
		return ic.Text(strings.ToUpper(text)), nil
	}}
	compiler := ic.Compiler{Funcs: map[string]ic.Func{"upper": upper}}
	program, err := compiler.Compile(ic.Source{Name: "shout.hvm4", Text: []byte("@main = λs. %upper(s)")})
	if err != nil {
		log.Fatal(err)
	}
	machine := program.NewMachine(ic.Options{Args: []ic.Value{ic.Text("hello")}})
	defer machine.Close()
	result, err := machine.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	if value, isData := result.Value(); isData {
		fmt.Println(value.Text())
	}
	// Output: HELLO true
}

func ExampleError() {
	_, err := ic.Compile("typo.ic", "λvalue.\n  +valeu")
	var fault *ic.Error
	if errors.As(err, &fault) {
		fmt.Println(fault.Line, fault.Column, fault.Hint)
	}
	fmt.Println(err)
	// Output:
	// 2 4 did you mean value?
	// typo.ic:2:4: unbound variable 'valeu'
}

// A program includes only the files that it is given.
func ExampleCompiler() {
	compiler := ic.Compiler{FS: fstest.MapFS{"lib.hvm4": {Data: []byte("@double = λn. n * 2")}}}
	program, err := compiler.Compile(ic.Source{
		Name: "main.hvm4",
		Text: []byte(`#include "lib.hvm4"  @main = @double(21)`),
	})
	if err != nil {
		log.Fatal(err)
	}
	machine := program.NewMachine(ic.Options{})
	defer machine.Close()
	fmt.Println(machine.Run(context.Background()))
	// Output: 42 <nil>
}

func ExampleMachine_Step() {
	program, err := ic.Compile("answer.ic", "(λx.+x 41)")
	if err != nil {
		log.Fatal(err)
	}
	machine := program.NewMachine(ic.Options{})
	defer machine.Close()
	state, err := machine.Step(context.Background(), 0)
	for err == nil && state == ic.Paused {
		fmt.Println(machine.Rule())
		state, err = machine.Step(context.Background(), 1)
	}
	fmt.Println(machine.Result(), err)
	// Output:
	// APP-LAM
	// SUC-NUM
	// 42 <nil>
}

func ExampleStepper() {
	program, err := ic.Compile("answer.ic", "(λx.+x 41)")
	if err != nil {
		log.Fatal(err)
	}
	stepper := program.NewStepper(ic.Options{})
	defer stepper.Close()
	for _, step := range []uint64{0, 1, 2, 1} {
		if err := stepper.Seek(context.Background(), step); err != nil {
			log.Fatal(err)
		}
		term, _, _ := stepper.Text()
		fmt.Printf("%d: %s\n", stepper.Step(), term)
	}
	// Output:
	// 0: (λx.+x 41)
	// 1: +41
	// 2: 42
	// 1: +41
}

func ExampleCompiler_CompileContext() {
	compiler := ic.Compiler{MaxMemory: 1 << 20}
	source := ic.Source{Name: "deep.ic", Text: []byte(strings.Repeat("+", 100_000) + "0")}
	_, err := compiler.CompileContext(context.Background(), source)
	fmt.Println(ic.OutcomeOf(err))
	// Output: memory-limit
}
