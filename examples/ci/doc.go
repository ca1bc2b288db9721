// Package ci holds a Kubernetes Indexed Job that runs a check in shards, and the
// test of its script.
package ci
