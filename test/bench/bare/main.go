// Bare makes a job's calls with Google's SDK and does nothing else: no ledger, no check of an answer, no write.
// It is the baseline of the benchmark's cpu scenario.
//
//	bare JOB.yaml ROWS.csv
package main

import (
	"context"
	"encoding/csv"
	"log"
	"os"

	"golang.org/x/sync/errgroup"
	"google.golang.org/genai"

	"github.com/rowcall/rowcall/internal/job"
	"github.com/rowcall/rowcall/internal/model"
)

const callsAtOnce = 64

func main() {
	if len(os.Args) != 3 {
		log.Fatal("name a job file, and a CSV file whose columns are its inputs in order")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, jobPath, rowsPath string) error {
	j, err := job.Load(jobPath)
	if err != nil {
		return err
	}
	file, err := os.Open(rowsPath)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return err
	}
	client, err := genai.NewClient(ctx, &genai.ClientConfig{HTTPClient: model.PooledClient()})
	if err != nil {
		return err
	}
	template, schema := j.Template(), job.Schema(j.Outputs)
	var calls errgroup.Group
	calls.SetLimit(callsAtOnce)
	for _, row := range rows[1:] {
		calls.Go(func() error {
			config := &genai.GenerateContentConfig{MaxOutputTokens: int32(j.MaxOutputTokens), ResponseMIMEType: "application/json", ResponseJsonSchema: schema}
			_, err := client.Models.GenerateContent(ctx, j.Model, genai.Text(template.Render(row).Prompt), config)
			return err
		})
	}
	return calls.Wait()
}
