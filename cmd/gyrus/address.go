package main

import (
	"cmp"
	"os"
	"path/filepath"
)

const listenDefault = "127.0.0.1:7437"

// The files in which a server tells other commands on its data folder where it is.
const (
	localAddressFile  = "address"
	publicAddressFile = "public-address"
)

// localAddress is where this machine reaches the data folder's server, without any proxy or tunnel.
func (a *app) localAddress() string {
	return cmp.Or(a.notedAddress(localAddressFile), "http://"+listenDefault)
}

// publicAddress is where people and clients on other machines reach it. Links use this one.
func (a *app) publicAddress() string {
	return cmp.Or(a.PublicURL, a.notedAddress(publicAddressFile), a.localAddress())
}

func (a *app) notedAddress(file string) string {
	noted, _ := os.ReadFile(filepath.Join(a.Data, file))
	return string(noted)
}

// noteAddresses ignores failures: a server that has a database of its own may have no folder to write to.
func (a *app) noteAddresses(local string) {
	_ = os.MkdirAll(a.Data, 0o700)
	_ = os.WriteFile(filepath.Join(a.Data, localAddressFile), []byte(local), 0o600)
	_ = os.WriteFile(filepath.Join(a.Data, publicAddressFile), []byte(a.PublicURL), 0o600)
}
