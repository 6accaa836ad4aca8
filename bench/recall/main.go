// Command recall fits the ranking's weights and measures recall, without a server.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"
)

func main() {
	var cli struct {
		Fit     fitCommand     `cmd:"" help:"Fit the ranking's weights on half of each source."`
		FitCues fitCuesCommand `cmd:"" help:"Fit the weights that tell a question about the past, or about the user."`
		Export  exportCommand  `cmd:"" help:"Print what the search adapter is trained on."`
		Signals signalsCommand `cmd:"" help:"Measure what each signal adds on a kind of text that it was not fitted on."`
		Measure measureCommand `cmd:"" help:"Measure recall on the other half."`
		Hops    hopsCommand    `cmd:"" help:"Measure questions that need several memories, with and without following names."`
		FitHops fitHopsCommand `cmd:"" help:"Fit the weights by which names are followed."`
		Weak    weakCommand    `cmd:"" help:"Measure how well the weak-result signal tells questions asked of the wrong conversation."`
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	command := kong.Parse(&cli, kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}
