#!/bin/sh
# Times list and raise, as whole processes, beside adr-tools on as many records.
# Usage: versus-adr-tools.sh PATH-OF-RFCGATE. Needs git, adr and hyperfine.
set -eu
rfcgate=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export VISUAL=true EDITOR=true

for n in 100 1000; do
	mkdir -p "$work/$n/ours/docs/arch-decisions" "$work/$n/theirs/doc/adr"
	cd "$work/$n"
	git init -q ours
	awk -v n="$n" 'BEGIN {
		for (i = 0; i < 11; i++) text = text "Carts move out of process memory, so that a deploy no longer empties them all.\n"
		for (i = n; i > 0; i--) {
			printf "## RFC-%04d — Proposal %d\n**Status:** Open · **Raised:** 2026-11-30\n<!-- id: rfc-%04d | status: open -->\n\n**Proposal.** %s\n**Resolution.** —\n\n", i, i, i, text > "RFC.md"
			file = sprintf("theirs/doc/adr/%04d-proposal-%d.md", i, i)
			printf "# %d. Proposal %d\n\nDate: 2026-11-30\n\n## Status\n\nAccepted\n\n## Decision\n\n%s", i, i, text > file
			close(file)
		}
	}'
	cp RFC.md ours/docs/arch-decisions/
	cd theirs
	echo "== $n entries"
	hyperfine -N --warmup 5 --runs 50 -n 'rfcgate list' "'$rfcgate' list -C ../ours" -n 'adr list' 'adr list' -n 'the start alone' "'$rfcgate' --version"
	hyperfine -N --warmup 5 --runs 50 \
		--prepare 'cp ../RFC.md ../ours/docs/arch-decisions/' -n 'rfcgate raise' "'$rfcgate' raise -C ../ours --title Another --proposal Why" \
		--prepare "rm -f doc/adr/$(printf %04d $((n + 1)))-another.md" -n 'adr new' 'adr new Another'
done
