# aggr -k name -c count,total,self,min,p50,p95,max, for rows that sort has put in order of name and value.
function rank(percent) { return values[int((n * percent + 99) / 100)] }

function put() {
	if (n > 0)
		printf "%s\tns\t%d\t%.0f\t%.0f\t%d\t%d\t%d\t%d\n", name, n, total, self, values[1], rank(50), rank(95), values[n]
	n = total = self = 0
}

$11 != name { put(); name = $11 }
{ values[++n] = $3; total += $3; self += $4 }
END { put() }
