package checkout

import "testing"

func TestWebURLHoldsNoToken(t *testing.T) {
	for remote, want := range map[string]string{
		"git@github.com:example/shop.git":                       "https://github.com/example/shop",
		"https://x-access-token:secret@github.com/example/shop": "https://github.com/example/shop",
		"ssh://git@github.example.com:2222/example/shop.git/":   "https://github.example.com/example/shop",
		"git@work:example/shop.git":                             "",
		"/srv/git/shop.git":                                     "",
		"":                                                      "",
	} {
		if got := webURL(remote); got != want {
			t.Errorf("%q: got %q, want %q", remote, got, want)
		}
	}
}
