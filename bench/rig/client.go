package rig

import (
	"context"
	"database/sql/driver"
	"slices"

	"github.com/go-sql-driver/mysql"
)

// Connector logs in as root.
func Connector(addr, database string) driver.Connector {
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr, config.DBName = "root", "tcp", addr, database
	connector, _ := mysql.NewConnector(config) // fails only on settings that are not used here
	return connector
}

// LogIn opens a connection and closes it.
func LogIn(ctx context.Context, addr, database string) error {
	conn, err := Connector(addr, database).Connect(ctx)
	if err != nil {
		return err
	}
	return conn.Close()
}

// Quantile interpolates between the two nearest values.
func Quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	at := q * float64(len(sorted)-1)
	below := int(at)
	return sorted[below] + (at-float64(below))*(sorted[min(below+1, len(sorted)-1)]-sorted[below])
}
