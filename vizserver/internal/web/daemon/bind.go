package daemon

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/web/server"
)

const (
	loopback       = "127.0.0.1"
	releaseTimeout = time.Second
)

// bind opens the listeners, and returns the hosts to answer to. If the last server left tabs open, their port comes first.
func (d *Daemon) bind(tabsPort int) (server.Hosts, error) {
	host := strings.Trim(cmp.Or(d.Host, loopback), "[]")
	ports := []int{d.Port}
	if d.Port == NoPort {
		ports = slices.Compact([]int{cmp.Or(tabsPort, DefaultPort), DefaultPort, AnyPort})
	} else if d.Port == AnyPort && tabsPort != 0 && d.OnDemand {
		ports = []int{tabsPort, AnyPort}
	}
	var bound netip.AddrPort
	var err error
	for _, port := range ports {
		bound, err = d.listen(host, port)
		// A process that was killed counts as dead a moment before its port is free.
		for deadline := time.Now().Add(releaseTimeout); err != nil && port == tabsPort && time.Now().Before(deadline); {
			time.Sleep(releaseTimeout / 100)
			bound, err = d.listen(host, port)
		}
		if err == nil {
			break
		}
	}
	if err == nil && !bound.Addr().IsUnspecified() && bound.Addr().String() != loopback {
		// Hooks and commands always come by loopback.
		_, err = d.listen(loopback, int(bound.Port()))
	}
	if err != nil {
		d.closeListeners()
		return nil, fmt.Errorf("%w (choose another with --port or --host)", err)
	}
	d.Server.Port, d.OnNetwork = int(bound.Port()), !bound.Addr().IsLoopback()
	names := []string{host}
	if bound.Addr().IsUnspecified() {
		names = ownNames()
	}
	var hosts server.Hosts
	for _, name := range append(names, loopback, "localhost") {
		hosts = append(hosts, net.JoinHostPort(name, strconv.Itoa(d.Server.Port)))
	}
	d.Advertised = hosts[0]
	return append(hosts, d.AllowHosts...), nil
}

// holdLocalhost also listens on IPv6's loopback address, which browsers try first for "localhost". It returns false if
// another program has the port there, and so could stand between a tab and this server.
func (d *Daemon) holdLocalhost() bool {
	const ipv6Loopback = "::1"
	for _, listener := range d.listeners {
		if address, ok := listener.Addr().(*net.TCPAddr); ok && (address.IP.IsUnspecified() || address.IP.Equal(net.IPv6loopback)) {
			return true
		}
	}
	if _, err := d.listen(ipv6Loopback, d.Server.Port); err == nil {
		return true
	}
	// If no port at all can be had there, the machine has no IPv6.
	probe, err := new(net.ListenConfig).Listen(context.Background(), "tcp", net.JoinHostPort(ipv6Loopback, "0"))
	if err == nil {
		_ = probe.Close()
	}
	return err != nil
}

func (d *Daemon) listen(host string, port int) (netip.AddrPort, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return netip.AddrPort{}, err
	}
	d.listeners = append(d.listeners, listener)
	return netip.ParseAddrPort(listener.Addr().String())
}

// ownNames lists what other machines can call this one, the likeliest first.
func ownNames() []string {
	var v4, v6 []string
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		network, ok := address.(*net.IPNet)
		switch {
		case !ok || !network.IP.IsGlobalUnicast():
		case network.IP.To4() != nil:
			v4 = append(v4, network.IP.String())
		default:
			v6 = append(v6, network.IP.String())
		}
	}
	names := append(append(v4, v6...), loopback)
	if name, err := os.Hostname(); err == nil {
		names = append(names, name)
	}
	return names
}
