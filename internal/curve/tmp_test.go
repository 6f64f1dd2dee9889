package curve
import ("testing";"context";"math";"math/rand/v2";"github.com/xgeval/xgeval/internal/scoresort")
type src struct{p,w []float32}
func (s *src) Len() int {return len(s.p)}
func (s *src) Scores(f int,b []float32) []float32 {return s.p[f:min(len(s.p),f+len(b))]}
func (s *src) Weights(f int,b []float32) []float32 {return s.w[f:f+len(b)]}
func BenchmarkAll(b *testing.B){
 n:=8000000; s:=&src{make([]float32,n),make([]float32,n)}
 for i:=range n { p:=1/(1+math.Exp(rand.NormFloat64()*1.5)); s.p[i]=float32(p); s.w[i]=rand.Float32()+.5; if rand.Float64()>p {s.w[i]*=-1}}
 var so scoresort.Sorter[float32]; var w Walker[float32]; ctx:=context.Background()
 rows,_:=so.Sort(ctx,nil,s)
 for i:=1;i<n;i++{ if rows[i].Key()<rows[i-1].Key(){b.Fatal(i)}}
 run:=func(name string,f func()){ b.Run(name,func(b *testing.B){for b.Loop(){f()}; b.ReportMetric(float64(b.Elapsed())/float64(b.N*n),"ns/row")})}
 run("sort",func(){so.Sort(ctx,nil,s)})
 run("roc",func(){w.Sums(ctx,nil,rows,n,1.5,Want{})})
 run("pr",func(){w.Sums(ctx,nil,rows,n,1.5,Want{PR:true})})
}
