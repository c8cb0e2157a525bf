// Package reconcile records what people ask for, and runs the passes that make
// GitHub and Slack agree with the rules in package gate. It declares what it needs
// of the database (Store) and of the two services (Repository, Channel), and knows
// none of their types.
//
// Any replica answers people, from the database alone (requests.go). One replica
// leads (run.go), and runs two loops for each register. They share only the
// database, so an outage of one service does not hold up work on the other:
//
//   - The git loop reads the repository, asks gate.Next for a plan, and commits
//     that plan (git.go). Then it makes the plan's writes (writer.go).
//   - The chat loop posts and updates cards (chat.go), and then sends notices
//     (outbox.go). Now and then it sweeps: it reads the channel's history, and
//     compares that with what it believes it posted (sweep.go).
//
// A defect stops only its own register, whose check then fails (halt.go).
//
// A write can take effect though its answer is lost, and the bot can die at any
// moment. So both loops store what they are about to write before they write it,
// and never repeat a call at once: a later pass (pacer.go says when) first reads
// what is there.
package reconcile
