package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xgeval/xgeval/metric"
	"github.com/xgeval/xgeval/model"
)

func inspectCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "inspect MODEL",
		Short: "Say what a model holds, which columns it needs and what its file cannot tell",
		Example: `  xgeval inspect model.json
  xgeval inspect model.ubj --json`,
		Args: cobra.MatchAll(needsModel, cobra.MaximumNArgs(1)),
		RunE: func(command *cobra.Command, args []string) error {
			m, err := model.Load(args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(command.OutOrStdout(), m.Summary())
			}
			_, err = io.WriteString(command.OutOrStdout(), m.Summary().String())
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object, with every category")
	return command
}

func metricsCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "metrics",
		Short: "List the metrics, with their arguments and parameters",
		Example: `  xgeval metrics
  xgeval metrics --json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if asJSON {
				return writeJSON(command.OutOrStdout(), listMetrics())
			}
			t := newTable(command.OutOrStdout())
			fmt.Fprintln(t, "METRIC\tBETTER\tMEANING")
			for _, m := range listMetrics() {
				if len(m.Parameters) > 0 {
					m.Description += " [" + strings.Join(m.Parameters, ", ") + "]"
				}
				fmt.Fprintf(t, "%s\t%s\t%s\n", m.Usage, m.Better, m.Description)
			}
			return t.Flush()
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON list")
	return command
}

type listedMetric struct {
	Name        string   `json:"name"`
	Usage       string   `json:"usage"`
	Better      string   `json:"better"`
	Description string   `json:"description"`
	Parameters  []string `json:"parameters"`
}

func listMetrics() (list []listedMetric) {
	for _, info := range metric.List() {
		better := "lower"
		if info.HigherIsBetter {
			better = "higher"
		}
		list = append(list, listedMetric{info.Name, info.Usage, better, info.Description, append([]string{}, info.Parameters...)})
	}
	return list
}
