// Command bot is rfcgate under another name, for scripts that build this path.
package main

import "github.com/rfcgate/rfcgate/internal/program"

func main() { program.Main() }
