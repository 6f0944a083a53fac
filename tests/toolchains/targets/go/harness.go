// A harness that indexes past its table once an input has the right prefix.
package main

// #include <stddef.h>
// #include <stdint.h>
import "C"

import "unsafe"

var table = make([]int, 4)

//export LLVMFuzzerTestOneInput
func LLVMFuzzerTestOneInput(data *C.uint8_t, size C.size_t) C.int {
	input := unsafe.Slice((*byte)(data), size)
	if len(input) > 3 && input[0] == 'G' && input[1] == 'o' && input[2] == '!' {
		table[input[3]]++
	}
	return 0
}

func main() {}
