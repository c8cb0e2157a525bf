package ghsync

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/google/go-github/v62/github"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/ghsync/internal/gitfs"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// Commit stores a commit that no branch points at yet, in two writes. It first
// sets aside those that take it to its pull request, so that none is wasted.
func (r *Repository) Commit(ctx context.Context, commit gate.Commit, about gate.Description) (gate.SHA, error) {
	if commit.Parent == "" {
		return "", &reconcile.Failure{
			Cause:  r.session.Repo() + " has no commit, so no pull request can be opened.",
			Fix:    "Push a first commit, such as a README.",
			Narrow: true,
		}
	}
	writes := 4 // tree, commit, branch, pull request
	if commit.Repair {
		writes = 3
	}
	if err := r.session.Reserve(writes, commit.Repair); err != nil {
		return "", err
	}
	head, err := r.storeCommit(ctx, commit, r.style.Message(about))
	if err != nil {
		r.session.Release()
		return "", err
	}
	r.foresee(head, commit)
	return head, nil
}

func (r *Repository) storeCommit(ctx context.Context, commit gate.Commit, message string) (gate.SHA, error) {
	parent := r.objects.Commit(r.session, string(commit.Parent))
	if r.base != nil && r.base.sha == commit.Parent {
		parent = r.base.commit
	}
	baseTree, err := parent.Tree(ctx)
	if err != nil {
		return "", err
	}
	entries := make([]*github.TreeEntry, len(commit.Files))
	for i, file := range commit.Files {
		if entries[i], err = r.treeEntry(ctx, parent, file); err != nil {
			return "", err
		}
	}
	owner, name := r.session.Names()
	tree, _, err := r.session.Git.CreateTree(ctx, owner, name, baseTree, entries)
	if err != nil {
		return "", r.session.ExplainWrite(err, "store the files", api.WriteContents)
	}
	// With no author and no committer, GitHub signs an App's commit.
	stored, _, err := r.session.Git.CreateCommit(ctx, owner, name, &github.Commit{
		Message: &message, Tree: &github.Tree{SHA: tree.SHA}, Parents: []*github.Commit{{SHA: new(string(commit.Parent))}},
	}, nil)
	return gate.SHA(stored.GetSHA()), r.session.Explain(err, "store a commit", api.WriteContents)
}

func (r *Repository) treeEntry(ctx context.Context, parent *gitfs.Commit, file gate.File) (*github.TreeEntry, error) {
	mode, err := parent.Mode(ctx, file.Path)
	if unfit, ok := errors.AsType[gitfs.Unfit](err); ok {
		return nil, &reconcile.Failure{Cause: fmt.Sprintf("%s cannot be written: %v.", file.Path, unfit), Fix: "Make it a plain file.", Narrow: true}
	}
	if err != nil {
		return nil, err
	}
	entry := &github.TreeEntry{Path: &file.Path, Mode: &mode, Type: new("blob")}
	if file.Deleted {
		return entry, nil // with neither content nor an id, it is sent as a deletion
	}
	if utf8.Valid(file.Content) {
		entry.Content = new(string(file.Content))
		return entry, nil
	}
	// JSON would replace the stray bytes, so this file costs a write of its own.
	owner, name := r.session.Names()
	blob, _, err := r.session.Git.CreateBlob(ctx, owner, name, &github.Blob{
		Content: new(base64.StdEncoding.EncodeToString(file.Content)), Encoding: new("base64"),
	})
	if err != nil {
		return nil, r.session.ExplainWrite(err, "store a file", api.WriteContents)
	}
	entry.SHA = blob.SHA
	return entry, nil
}
