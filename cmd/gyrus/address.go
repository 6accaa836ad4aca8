package main

import (
	"cmp"
	"os"
	"path/filepath"
)

// addressFile, in the data folder, tells other commands where the server last listened.
const addressFile = "address"

// publicAddress is where people and clients reach the server of this data folder.
func (a *app) publicAddress() string {
	noted, _ := os.ReadFile(filepath.Join(a.Data, addressFile))
	return cmp.Or(a.PublicURL, string(noted), "http://"+listenDefault)
}
