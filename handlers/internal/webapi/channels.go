package webapi

import (
	"context"

	"github.com/slack-go/slack"
)

// mostOtherPages is how much of a workspace's list is read for a channel that the
// bot is not in. Slack gives 20 pages a minute, and a large workspace has hundreds.
const mostOtherPages = 3

var channelTypes = []string{"public_channel", "private_channel"}

// ChannelID finds a channel by its name, which has no #. It looks among the bot's
// own. Where the workspace is small it also finds one that the bot has yet to be
// invited to, so that the bot can start and wait for that.
func (d *Directory) ChannelID(ctx context.Context, name string) (string, error) {
	ids, err := lenient(d.ownChannels.get(ctx, ""))
	if err != nil || ids[name] != "" {
		return ids[name], err
	}
	if ids, _, _ = d.otherChannels.get(ctx, ""); ids[name] != "" { // whatever went wrong, an invitation is the fix
		return ids[name], nil
	}
	return "", unknown("channel_not_found", "The bot is in no channel #"+name+".", "Check its spelling, and type /invite @rfcgate there.")
}

func (d *Directory) fetchOwnChannels(ctx context.Context, _ string) (map[string]string, error) {
	return d.listChannels(ctx, "users.conversations", 0, func(team, cursor string) ([]slack.Channel, string, error) {
		return d.api.slack.GetConversationsForUserContext(ctx, &slack.GetConversationsForUserParameters{
			TeamID: team, Cursor: cursor, Types: channelTypes, ExcludeArchived: true, Limit: maxPage})
	})
}

func (d *Directory) fetchOtherChannels(ctx context.Context, _ string) (map[string]string, error) {
	return d.listChannels(ctx, "conversations.list", mostOtherPages, func(team, cursor string) ([]slack.Channel, string, error) {
		return d.api.slack.GetConversationsContext(ctx, &slack.GetConversationsParameters{
			TeamID: team, Cursor: cursor, Types: channelTypes, ExcludeArchived: true, Limit: maxPage})
	})
}

// listChannels returns ids by name from at most so many pages of each workspace,
// or from all if that is zero.
func (d *Directory) listChannels(ctx context.Context, method string, most int, page func(team, cursor string) ([]slack.Channel, string, error)) (map[string]string, error) {
	ids := map[string]string{}
	err := d.inEachWorkspace(ctx, call{method: method, doing: "look up a channel by name"}, func(team string) error {
		for n, cursor := 1, ""; ; n++ {
			channels, next, err := page(team, cursor)
			for _, channel := range channels {
				ids[channel.Name] = channel.ID
			}
			if cursor = next; err != nil || next == "" || n == most {
				return err
			}
		}
	})
	return ids, err
}
