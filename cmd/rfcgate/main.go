// Command rfcgate is the bot, and the commands that work on a checkout.
package main

import "github.com/rfcgate/rfcgate/internal/program"

func main() { program.Main() }
