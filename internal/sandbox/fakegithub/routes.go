package fakegithub

import (
	"maps"
	"slices"
	"strings"
)

const (
	graphQLPath = "/graphql"
	needJWT     = "jwt"
)

// route is an operation, named as in GitHub's OpenAPI description.
type route struct {
	pattern string
	need    string // a permission, needJWT, or "" for any token
	status  int
	handle  func(*request) (any, error)
	lags    bool

	method   string
	segments []string
}

const inRepo = "/repos/{owner}/{repo}"

// The first match wins, since a ref or a path may hold slashes.
var routes = compile([]route{
	{pattern: "POST " + graphQLPath, status: 200, handle: serveGraphQL},
	{pattern: "GET /user", status: 200, handle: getSelf},
	{pattern: "GET /app", need: needJWT, status: 200, handle: getApp},
	{pattern: "POST /app/installations/{installation_id}/access_tokens", need: needJWT, status: 201, handle: createToken},
	{pattern: "GET /orgs/{org}/teams/{team_slug}/members", need: "members:read", status: 200, handle: listTeamMembers},
	write("GET /installation", needJWT, 200, getInstallation),
	read("", "metadata", getRepo),
	write("GET /collaborators/{username}", "metadata:read", 204, checkCollaborator),

	lagging("/activity", "contents", listActivity),
	lagging("/git/ref/{ref}", "contents", getRef),
	lagging("/git/matching-refs/{ref}", "contents", matchRefs),
	write("POST /git/refs", "contents:write", 201, createRef),
	write("PATCH /git/refs/{ref}", "contents:write", 200, updateRef),
	write("DELETE /git/refs/{ref}", "contents:write", 204, deleteRef),
	read("/git/blobs/{file_sha}", "contents", getBlob),
	write("POST /git/blobs", "contents:write", 201, createBlob),
	read("/git/trees/{tree_sha}", "contents", getTree),
	write("POST /git/trees", "contents:write", 201, createTree),
	read("/git/commits/{commit_sha}", "contents", getGitCommit),
	write("POST /git/commits", "contents:write", 201, createCommit),
	lagging("/contents/{path}", "contents", getContents),
	write("PUT /contents/{path}", "contents:write", 201, putContents),

	read("/branches/{branch}/protection", "administration", getProtection),
	lagging("/branches/{branch}", "contents", getBranch),
	read("/rules/branches/{branch}", "metadata", getRules),

	lagging("/commits", "contents", listCommits),
	lagging("/commits/{ref}/status", "statuses", getCombinedStatus),
	lagging("/commits/{ref}/statuses", "statuses", listStatuses),
	read("/commits/{ref}/check-runs", "checks", listCheckRuns),
	lagging("/commits/{ref}", "contents", getCommit),
	lagging("/compare/{basehead}", "contents", compare),
	write("POST /statuses/{sha}", "statuses:write", 201, createStatus),

	lagging("/pulls", "pull_requests", listPulls),
	write("POST /pulls", "pull_requests:write", 201, createPull),
	lagging("/pulls/{pull_number}", "pull_requests", withPull(getPull)),
	write("PATCH /pulls/{pull_number}", "pull_requests:write", 200, withPull(updatePull)),
	lagging("/pulls/{pull_number}/files", "pull_requests", withPull(listPullFiles)),
	lagging("/pulls/{pull_number}/commits", "pull_requests", withPull(listPullCommits)),
	lagging("/pulls/{pull_number}/reviews", "pull_requests", withPull(listReviews)),
	write("PUT /pulls/{pull_number}/merge", "contents:write", 200, withPull(mergePull)),
	write("POST /pulls/{pull_number}/requested_reviewers", "pull_requests:write", 201, withPull(requestReviewers)),

	write("PATCH /issues/comments/{comment_id}", onIssues, 200, withComment(updateComment)),
	write("DELETE /issues/comments/{comment_id}", onIssues, 204, withComment(deleteComment)),
	lagging("/issues/{issue_number}/events", "pull_requests", withPull(listEvents)),
	lagging("/issues/{issue_number}/comments", "pull_requests", withPull(listComments)),
	write("POST /issues/{issue_number}/comments", onIssues, 201, withPull(createComment)),
	write("POST /issues/{issue_number}/labels", onIssues, 200, withPull(addLabels)),
	write("GET /labels/{name}", "pull_requests:read|issues:read", 200, getLabel),
})

const onIssues = "pull_requests:write|issues:write"

func write(operation, need string, status int, handle func(*request) (any, error)) route {
	method, path, _ := strings.Cut(operation, " ")
	return route{pattern: method + " " + inRepo + path, need: need, status: status, handle: handle}
}

func read(path, permission string, handle func(*request) (any, error)) route {
	return write("GET "+path, permission+":read", 200, handle)
}

// lagging is a read that a replica may answer.
func lagging(path, permission string, handle func(*request) (any, error)) route {
	r := read(path, permission, handle)
	r.lags = true
	return r
}

func withPull(handle func(*request, *pull) (any, error)) func(*request) (any, error) {
	return func(req *request) (any, error) {
		p, err := req.pull()
		if err != nil {
			return nil, err
		}
		return handle(req, p)
	}
}

func compile(routes []route) []route {
	for i, r := range routes {
		method, path, _ := strings.Cut(r.pattern, " ")
		routes[i].method, routes[i].segments = method, strings.Split(path, "/")
	}
	return routes
}

// match returns the zero route where there is none. A repository that is named by
// its id has an empty owner.
func match(method, path string) (route, map[string]string) {
	if rest, byID := strings.CutPrefix(path, "/repositories/"); byID {
		path = "/repos//" + rest
	}
	segments := strings.Split(path, "/")
	for _, r := range routes {
		if r.method == method && r.bind(segments, nil) {
			params := map[string]string{}
			r.bind(segments, params)
			return r, params
		}
	}
	return route{}, nil
}

// slashed are the parameters that may span segments.
var slashed = []string{"{ref}", "{path}", "{branch}", "{basehead}", "{tree_sha}", "{name}"}

// bind reports whether a path is the route's, and fills in params unless that is nil.
func (r route) bind(path []string, params map[string]string) bool {
	for i, want := range r.segments {
		n := 1
		if slices.Contains(slashed, want) {
			n = max(len(path)-(len(r.segments)-i-1), 1)
		}
		name, isParam := strings.CutPrefix(want, "{")
		if len(path) < n || (!isParam && path[0] != want) || (want == "{repo}" && path[0] == "") {
			return false
		}
		if isParam && params != nil {
			params[strings.TrimSuffix(name, "}")] = strings.Join(path[:n], "/")
		}
		path = path[n:]
	}
	return len(path) == 0
}

// Routes lists the operations that are served, as Call.Route names them.
func Routes() []string {
	patterns := make([]string, len(routes))
	for i, r := range routes {
		patterns[i] = r.pattern
	}
	return patterns
}

// Mutations lists the GraphQL mutations that are served.
func Mutations() []string {
	served := mutations(&request{})
	delete(served, "__typename")
	return slices.Sorted(maps.Keys(served))
}

// Permission is what a call needs, such as "contents:write", with "|" between
// alternatives. It is empty for GraphQL and for calls that need no permission.
func (c Call) Permission() string {
	if r, _ := match(c.Method, c.Path); r.need != needJWT {
		return r.need
	}
	return ""
}
