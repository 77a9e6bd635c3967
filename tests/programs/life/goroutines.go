// Works in goroutines, and with an argument ends by SIGTERM.
package main

import (
	"os"
	"syscall"
	"time"
)

//go:noinline
func work(done chan float64) {
	sum := 0.0
	for i := 0; i < 20000000; i++ {
		sum += float64(i % 7)
	}
	done <- sum
}

func main() {
	done := make(chan float64)
	for i := 0; i < 4; i++ {
		go work(done)
	}
	for i := 0; i < 4; i++ {
		println(<-done)
	}
	if len(os.Args) > 1 {
		syscall.Kill(os.Getpid(), syscall.SIGTERM)
		time.Sleep(time.Minute)
	}
}
