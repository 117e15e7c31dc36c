//go:build !windows

package timing

import "time"

var origin = time.Now()

func ticks() int64 { return int64(time.Since(origin)) }

func durationOf(ticks int64) time.Duration { return time.Duration(ticks) }
