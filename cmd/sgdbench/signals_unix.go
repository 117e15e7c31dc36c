//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

// A closed terminal stops the work as Ctrl-C does, unless nohup has asked to ignore that.
func init() {
	if !signal.Ignored(syscall.SIGHUP) {
		stopSignals = append(stopSignals, syscall.SIGHUP)
	}
}
