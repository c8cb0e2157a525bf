package api

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"
)

// maxAnswer bounds the memory that one answer can take.
const maxAnswer = 64 << 20

var errTooLarge = failure("GitHub sent an answer that is too large to read.", "")

// roundTrip sends a request with the session's credential. Writes go one at a
// time, and are paid for from the budget.
func (s *Session) roundTrip(req *http.Request) (*http.Response, error) {
	if isWrite(req) {
		if err := s.service.writing.Acquire(req.Context(), 1); err != nil {
			return nil, err
		}
		defer s.service.writing.Release(1)
	}
	for again := false; ; again = true {
		who, token, err := s.credential(req.Context())
		if err != nil {
			return nil, err
		}
		resp, err := s.attempt(who, token, req)
		if err != nil || again || !s.outdated(req.Context(), who, resp.StatusCode) {
			return resp, err
		}
		// GitHub turned the request away unread, so sending it again repeats nothing.
		who.expire(token)
		resp.Body.Close()
	}
}

func (s *Session) attempt(who *account, token string, req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+token)
	if req.GetBody != nil {
		body, err := req.GetBody()
		if err != nil {
			return nil, err
		}
		req.Body = body
	}
	if isWrite(req) {
		if err := who.allow(resourceOf(req), time.Now()); err != nil {
			return nil, err
		}
		paid, err := s.service.budget.spend(s, time.Now())
		if err != nil {
			return nil, err
		}
		defer func() { s.service.budget.finish(paid, time.Now()) }()
	}
	return s.service.send(who, req)
}

// outdated reports whether a new token may succeed where this one was refused. A
// token keeps the permissions that it began with.
func (s *Session) outdated(ctx context.Context, who *account, status int) bool {
	if s.service.app == nil {
		return false
	}
	if status == http.StatusForbidden {
		current, err := s.Permissions(ctx)
		return err == nil && !maps.Equal(current, who.granted())
	}
	return status == http.StatusUnauthorized
}

// send makes one exchange, and reads the whole answer within the time allowed.
// An answer that reports a rate limit becomes an error.
func (s *Service) send(who *account, req *http.Request) (*http.Response, error) {
	if err := s.inFlight.Acquire(req.Context(), 1); err != nil {
		return nil, err
	}
	defer s.inFlight.Release(1)
	if err := who.allow(resourceOf(req), time.Now()); err != nil {
		return nil, err
	}
	if err := s.pace.spend(isWrite(req), time.Now()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(req.Context(), requestTimeout)
	defer cancel()
	resp, err := s.transport.RoundTrip(req.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer+1))
	if err != nil {
		return nil, err
	}
	if len(body) > maxAnswer {
		return nil, errTooLarge
	}
	resp.Request = req
	if err := who.observe(resourceOf(req), resp, body, time.Now()); err != nil {
		return nil, err
	}
	if secret := strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer "); resp.StatusCode >= http.StatusBadRequest || resourceOf(req) == graphQLCalls {
		// Errors are quoted to people, and a proxy's may echo the request.
		body = bytes.ReplaceAll(body, []byte(secret), []byte("[secret]"))
	}
	// Given this header, go-github would refuse calls on its own, by the wall clock.
	resp.Header.Del("X-Ratelimit-Reset")
	answer := *resp
	answer.Body = io.NopCloser(bytes.NewReader(body))
	return &answer, nil
}

func resourceOf(req *http.Request) resource {
	if req.Method == http.MethodPost && strings.HasSuffix(req.URL.Path, "/graphql") {
		return graphQLCalls
	}
	return restCalls
}

// queryKey marks the context of a GraphQL query, which is posted but only reads.
type queryKey struct{}

func isWrite(req *http.Request) bool {
	return req.Method != http.MethodGet && req.Context().Value(queryKey{}) == nil
}
