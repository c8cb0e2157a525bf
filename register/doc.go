// Package register reads, checks and edits a register of proposals (RFC.md, or a
// folder with one file for each) and its ledger of decisions (ADR.md, or a folder
// of ADR files).
//
// It is bytes in, bytes out: it knows no disk, clock, chat or forge. [Load]
// gathers the [Files], [Parse] reads them, and [Apply] makes one [Edit] by
// splicing, so that every byte outside the edit stays as it was.
package register
