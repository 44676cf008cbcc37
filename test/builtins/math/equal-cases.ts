/** Model-labelled pairs. A line is `reply == reference` or `reply =/= reference`. */
export const EQUAL_CASES: Record<string, string> = {
  numerals: String.raw`
    42.0 == 42
    +42 == 42
    -0 == 0
    .25 == 1/4
    1,234,567 == 1234567
    1 234 567 == 1234567
    12\,345.5 == 12345.5
    2{,}5 == 2.5
    6.02e23 == 602 \cdot 10^{21}
    4 \times 10^{-3} == 0.004
    −8 == -8
    - 8 == -8
    twelve == 12
    forty-two == 42
    (12,000) == 12000
    one third =/= 1
    2.5 million == 2500000
    **17** == 17
    17. == 17
    3rd == 3
    12^{\text{th}} == 12
    0.1\overline{6} == \frac16
    0.\overline{27} == \frac{3}{11}
    0.\dot{1}2\dot{3} == \frac{123}{999}
    0.333... == \frac13
    0.8333\ldots == 5/6
    8 =/= -8
    2.5 million =/= 2.5
    1 2 =/= 12
    1 2 =/= 2
    3,4 =/= 34
    3,4 =/= 3.4
    12, 345 =/= 12345
    0.333 =/= 1/3
  `,
  precision: String.raw`
    0.666667 == \frac23
    0.666666 == \frac23
    1.414214 == \sqrt2
    1.4142135623730951 == \sqrt2
    -3.141593 == -\pi
    2^{100} == 1267650600228229401496703205376
    4^{1000} == 2^{2000}
    0.666668 =/= \frac23
    3.14 =/= \pi
    0.1234567 =/= 0.123457
    0.000000 =/= 10^{-9}
    0.000001 =/= \frac{1}{999999}
    10^{-400} =/= 0
    e^{-900} =/= 0
    e^{-900} =/= e^{-901}
    \sin(10^{-200}) =/= 0
    2^{2000} + 1 =/= 2^{2000}
    10^{30} + \sqrt2 =/= 10^{30} + \sqrt3
    \sqrt{10^{40} + 1} =/= 10^{20}
    x + 10^{-90} =/= x
    \frac{355}{113} =/= \pi
    1000000.0000001 =/= 1000000
  `,
  fractions: String.raw`
    \tfrac34 == 0.75
    \frac 3 4 == 3/4
    \frac3{4} == {3 \over 4}
    \frac{-3}{4} == -\frac34
    \frac{6}{-8} == -0.75
    ¾ == 0.75
    1½ == 1.5
    3 1/4 == 3.25
    3\frac14 == 3.25
    -3\dfrac{1}{4} == -3.25
    2\frac{\pi}{3} == \frac{2\pi}{3}
    \frac12\pi == \pi/2
    1/2x == \frac{x}{2}
    \frac{1}{1 + \frac12} == \frac23
    one half == 0.5
    3\frac14 =/= \frac34
    \frac{1}{23} =/= \frac{12}{3}
    \frac10 =/= \frac20
  `,
  units: String.raw`
    \$4.50 == 4.5
    -\$3 == -3
    12 apples == 12
    12 cm² == 12
    12\text{ cm}^2 == 12 \text{ square centimeters}
    12\,\mathrm{m/s} == 12
    12 \frac{\text{km}}{\text{h}} == 12
    12 m == 12
    12 \text{ sq. ft.} == 12
    12 \text{ sec} == 12 seconds
    9 \text{ units squared} == 9
    \text{12 (apples)} == 12
    4\pi \text{ cubic inches} == 4\pi
    \text{about } 12 == 12
    \approx 12 == 12
    30° == 30^{\circ}
    30 degrees == 30^\circ
    20^\circ\text{C} == 20
    \frac{180^\circ}{7} == \frac{180}{7}
    12.5\% == \frac18
    12.5 percent == 12.5\%
    33\frac13\% == \frac13
    1011_2 == 1011
    1011_{2} == 1011_2
    1011 \text{ (base 2)} == 1011_2
    3 \pmod{7} == 3
    x \equiv 3 \pmod 7 == 3
    12 \text{ cm} =/= 12 \text{ kg}
    12\% =/= 0.12\%
    12\% =/= 1200
    1011_2 =/= 1011_3
    1011_2 =/= 11
    12m =/= 12
    \frac12 =/= \frac{1}{2} h
    12xy =/= 12
    12abc =/= 12
    12 \text{ squared} =/= 12
    5 \text{ cm}^2 =/= 5 \text{ cm}^3
    5 \text{ cm} =/= 5 \text{ cm}^2
    5 \text{ square feet} =/= 5 \text{ cubic feet}
    5 m^2 =/= 5 m^3
    5 m^2 == 5 \text{ square meters}
    5 \text{ in}^{2} == 5 \text{ sq. inches}
    5 \text{ in}^2 =/= 5 \text{ cm}^2
    5 \text{ m/s} =/= 5 \text{ m/s}^2
    5 \text{ km per hour} =/= 5 \frac{\text{km}}{\text{s}}
    5 \text{ miles per hour} == 5 \text{ mph}
    \frac{3}{2} \frac{\text{m}}{\text{s}} == 1.5
    \frac{3}{2} \frac{\text{m}}{\text{s}} == 1.5 \text{ meters per second}
    2 \frac{m}{s} =/= 2
    2 \frac{am}{b} =/= 2
    5 \text{ cents} =/= \$5
    \$5 =/= 5 \text{ cents}
    \$(1, 2)\$ == (1,2)
    5¢ =/= \$5
    €5 =/= \$5
    5¢ == 5 \text{ cents}
    \$5 == 5 \text{ dollars a day}
    5 \text{ per day} == \$5
    x = \$2 + \$3 == 5
    30^\circ =/= 30\%
    30\% =/= \$30
    5 \text{ dozen} =/= 5
    5 \text{ dozen} == 60
    5 \text{ eighths} == \frac58
  `,
  functions: String.raw`
    \sqrt{50} == 5\sqrt2
    √50 == 5 sqrt(2)
    \sqrt{3 + 2\sqrt2} == 1 + \sqrt2
    \sqrt[3]{-27} == -3
    8^{2/3} == 4
    2**10 == 1024
    2^3^2 == 512
    -2^2 == -4
    2^-1 == 0.5
    \sqrt{-4} == 2i
    \frac{1}{1+i} == \frac12 - \frac{i}{2}
    i^{100001} == i
    e^{i\pi} == -1
    2\operatorname{cis}(60^\circ) == 1 + \sqrt3 i
    |3 - 4i| == 5
    \sin 30^\circ == \frac12
    \cos\frac{\pi}{2} == 0
    \tan^{-1}(1) == \pi/4
    \arccos\frac12 == \frac\pi3
    \log_2 32 == 5
    \log 1000 == 3
    \ln 8 == 3\ln 2
    \frac{\ln 3}{\ln 2} == \log_{2}(3)
    6! == 720
    7!! == 105
    \binom{10}{3} == 120
    {10 \choose 3} == 120
    \lfloor -2.5 \rfloor == -3
    \lceil \sqrt{16} \rceil == 4
    2e-1 == 2e - 1
    \tan\frac\pi2 =/= \infty
    \sqrt2 + \sqrt3 =/= \sqrt5
    2i =/= 2
    -\infty =/= \infty
  `,
  expressions: String.raw`
    (a + b)^2 == a^2 + 2ab + b^2
    x² − 1 == (x - 1)(x + 1)
    \frac{x^2 - 1}{x - 1} == x + 1
    3abc == 3cba
    am + bn == bn + ma
    2\mathrm{k} =/= 2
    \sin 2\theta == 2\sin\theta\cos\theta
    \sin^2 x + \cos^2 x == 1
    \sqrt{x^2} == |x|
    \ln x^2 == 2\ln x
    2^{n+1} == 2 \cdot 2^n
    (n+1)! == (n+1) n!
    \binom{n}{2} == \frac{n(n-1)}{2}
    a_1 + a_{2} == a_2 + a_1
    \pi r^2 h == h\pi r^2
    \sqrt{x^2} =/= x
    |x - y| =/= x - y
    a + c =/= 2b
    x + 1 =/= y + 1
    a_1 =/= a_2
    R =/= r
    f(2) =/= 2f(1)
    |x+10| =/= x+10
    |x-100| =/= 100-x
    |x - y + 5000| =/= x - y + 5000
    \sqrt{(x+50)^2} =/= x + 50
    |x-100| == |100-x|
    |(x-200)(x-300)| =/= (x-200)(x-300)
    |(x-200)(x-300)| == |x-200| \cdot |300-x|
    |x^2-5x+6| =/= x^2-5x+6
    \sqrt3\tan x+\sin 2x+\cos 2x == \sqrt3\frac{\sin x}{\cos x}+2\sin x\cos x+\cos^2x-\sin^2x
    |x^2+1| == x^2+1
    \sqrt{x^2+1} - x == \frac{1}{\sqrt{x^2+1} + x}
    \sqrt{4^x} == 2^x
    \sqrt2 \sin(x + \pi/4) == \sin x + \cos x
    \frac{n!}{(n-2)!} == n(n-1)
    n + 1 == \frac{(n+1)!}{n!}
    \binom{n}{n-2} == \frac{n(n-1)}{2}
    \frac{n!}{k!(n-k)!} == \binom{n}{k}
    \frac{n!}{(n-2)!} =/= n(n+1)
    \frac{n!}{(n-1)!} =/= m
  `,
  equations: String.raw`
    x = \frac12 == 0.5
    0.5 == x = \frac12
    7 = x == 7
    m + n = 7 == 7
    \text{Area} = 7 == 7
    \angle ABC = 70^\circ == 70
    \sum_{k=1}^3 k = 6 == 6
    \frac{14}{2} = 7 == 7
    x = \frac13 \approx 0.33 == \frac13
    2x = 8 \Rightarrow x = 4 == 4
    f(x) = 2x + 1 == y = 2x + 1
    f^{-1}(x) = x - 1 == x - 1
    2x + 1 == y = 2x + 1
    y - 1 = 2(x - 3) == y = 2x - 5
    x + y = 1 == 2 - 2x - 2y = 0
    x = 3 =/= y = 3
    0 = 0 =/= x + y = 1
    x = x =/= x + y = 1
    x + y - 1 = 0 =/= 0
    1 =/= x + y = 1
    4x =/= y^2 = 4x
    x^2 = 4 =/= x = 2
    \sin x = 1 =/= \sin y = 1
    f(1) = 3 =/= f(2) = 3
  `,
  lists: String.raw`
    3 \text{ and } 1 == 1, 3
    x = 3 \text{ or } x = 1 == 1, 3
    x_1 = 3, x_2 = 1 == 1, 3
    \{3, 1\} == 1, 3
    x \in \{1, 3\} == 3, 1
    1, 2, \text{ and } 3 == 3, 2, 1
    120,240 == 240, 120
    \pm1, \pm2 == -2, -1, 1, 2
    \pm 1 \pm i == 1+i, 1-i, -1+i, -1-i
    (\pm1, \mp2) == (1, -2), (-1, 2)
    \frac{1 \pm \sqrt5}{2} == \frac{1-\sqrt5}{2}, \frac{1+\sqrt5}{2}
    y = 2, x = 1 == x = 1, y = 2
    x = 1, y = 2 == (1, 2)
    (x, y) = (1, 2) == x = 1, y = 2
    \begin{aligned} x &= 1 \\ y &= 2 \end{aligned} == (1, 2)
    \{\} == \emptyset
    \text{no solution} == \varnothing
    x = 2, y = 1 =/= x = 1, y = 2
    x = 1, x = 2 =/= (1, 2)
    (1, 3) =/= 1, 3
    \{1, 3\} =/= (1, 3)
    1, 3 =/= 1, 3, 3
    1, 3, 3 =/= 1, 1, 3
    y=2, x=1 == (1,2)
    a_2 = 2, a_1 = 1 == (1,2)
    (1,2) == b = 2, a = 1
    n = 5, k = 2 == (5,2)
    y=1, x=2 =/= (1,2)
    b=1, a=2 =/= (1,2)
  `,
  hedges: String.raw`
    \frac12 \text{ or } 0.5 == 0.5
    5 \text{ or } 6 =/= 5
    5 \text{ or } 6 =/= 6
    5, 6 =/= 5
    5; 6 =/= 6
    \{5, 6\} =/= 5
    5 \text{ (or 6)} =/= 5
    5 \text{ (maybe six)} =/= 5
    5 \text{ or more} =/= 5
    5 \text{ at least} =/= 5
    \text{not } 5 =/= 5
    5 \pm 1 =/= 5
    5 \pm 1 =/= 6
    x \ge 5 =/= 5
    [4, 6] =/= 5
    1, 2, 3 =/= 1, 2
    \text{(A) or (B)} =/= A
    (A)(B) =/= A
    (A) 5 or 6 =/= 5
    (A) B and C =/= A
    (A), (B) =/= A
    \text{yes or no} =/= \text{yes}
    \frac{1}{4} \ (25\%) == \frac14
    0.25 \left(\frac14\right) == 25\%
    \frac14 \ (30\%) =/= \frac14
    \frac14 \ (30\%) =/= 0.3
    0.5 (0.5) =/= 0.5
  `,
  intervals: String.raw`
    (1,100) == \left( 1, 100 \right)
    [0, \infty) == [0, +\infty)
    x \in [1, 2) == [1, 2)
    1 \le x < 2 == [1, 2)
    2 > x \geq 1 == 1 \le x < 2
    x > 3 == (3, \infty)
    x < 1 \text{ or } x \ge 3 == (-\infty, 1) \cup [3, \infty)
    x > 1 \text{ and } x < 3 == (1, 3)
    x < 1, x > 3 == (-\infty, 1) \cup (3, \infty)
    x \ne 2 == (-\infty, 2) \cup (2, \infty)
    \mathbb{R} \setminus \{2\} == (-\infty, 2) U (2, \infty)
    \mathbb{R} - \{2\} == x \neq 2
    \text{all real numbers} == (-\infty, \infty)
    \{x \mid x \le 0\} == (-\infty, 0]
    [0, 1] \cup (1, 2] == [0, 2]
    [0, 2] \cap (1, 3) == (1, 2]
    [1, 2) \cup \{0\} == \{0\} \cup [1, 2)
    2x + 2y < 4 == 2 - x > y
    x \ge 3 =/= (3, \infty)
    x > 3 =/= y > 3
    x > 1 \text{ or } x < 3 =/= (1, 3)
    x > 1 \text{ or } x < 3 =/= x > 1 \text{ and } x < 3
    [0, 1) \cup (1, 2] =/= [0, 2]
    |x| < 1 =/= x < 1
    x + y > 2 =/= x + y < 2
    f(1) < f(2) < f(3) =/= f(2) < f(1) < f(3)
  `,
  matrices: String.raw`
    \begin{bmatrix} 1 & 2 \\ 3 & 4 \\ \end{bmatrix} == \begin{pmatrix} 1&2\\3&4 \end{pmatrix}
    \left(\begin{array}{c} 1 \\ 2 \end{array}\right) == \begin{pmatrix} 1 \\ 2 \end{pmatrix}
    \frac12 \begin{pmatrix} 1 \\ -4 \end{pmatrix} == \begin{pmatrix} 1/2 \\ -2 \end{pmatrix}
    (1, 2, 3) == \begin{pmatrix} 1 \\ 2 \\ 3 \end{pmatrix}
    \langle 1, 2 \rangle == (1, 2)
    \mathbf{v} = [1, 2, 3] == (1, 2, 3)
    (1,2)^T == \begin{pmatrix}1\\2\end{pmatrix}
    [1,2]^{\top} == (1,2)
    \begin{pmatrix}1&2&3\\4&5&6\end{pmatrix}^\mathrm{T} == \begin{pmatrix}1&4\\2&5\\3&6\end{pmatrix}
    (1,2)^T =/= \begin{pmatrix}1&2\end{pmatrix}
    (1+r)^t == (r+1)^t
    \begin{pmatrix} 1 & 2 \end{pmatrix} =/= \begin{pmatrix} 1 \\ 2 \end{pmatrix}
    \begin{pmatrix} 1 & 3 \\ 2 & 4 \end{pmatrix} =/= \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}
    (1, 2, 3, 4) =/= \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}
    \begin{vmatrix} 1 & 2 \\ 3 & 4 \end{vmatrix} =/= \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}
  `,
  "ratios and times": String.raw`
    2 : 6 == 1:3
    2:4:6 == 1:2:3
    1:3 == \frac13
    04:30 == 4\!:\!30
    4:30 \text{ p.m.} == \text{4:30 PM}
    4:30 pm == 4:30
    4 pm == 4:00
    3:1 =/= 1:3
    4:30 =/= 2:15
    4:30 am =/= 4:30 pm
    0:0 =/= 1:3
  `,
  words: String.raw`
    Monday == \text{monday}
    \text{A regular hexagon} == \text{regular hexagon}
    no == \text{No}
    b == \text{(B)}
    \textbf{(B) } 12 == B
    \textbf{(B)}\ \frac12 == 0.5
    \text{Answer: } 12 == 12
    \text{June 4th} == June 4
    \text{June 4} =/= July 4
    B. A parabola == \text{(B)}
    \text{option B} == B
    CAB == \text{CAB}
    CBD =/= BCD
    stop =/= pots
    \text{even} =/= \text{odd}
    \text{not even} =/= \text{even}
    A =/= B
  `,
  sentences: String.raw`
    \text{The minimum value is } 4 == 4
    \text{The value of } f(x) \text{ is } \frac12 == 0.5
    \text{There are 12 ways} == 12
    \text{The roots are } 1 \text{ and } 2 == 2, 1
    4 \text{ when } x = 2 == 4
    4 \text{ (at } x = 2, y = 1) == 4
    \text{The maximum is } 4, \text{ attained at } x = y = 2 == 4
    4 \text{ when } x = 2 =/= 2
    4 \text{ when } x > 2 =/= 4
    4 \text{ when } x = 2, 5 \text{ when } x = 3 =/= 4
    4 \text{ when } x = 2 \text{ or } 5 =/= 4
    y = 4 \text{ when } x = 2, y = 5 =/= 4
    \text{The minimum is not } 4 =/= 4
    \text{The minimum is at least } 4 =/= 4
    \text{The minimum cannot be } 4 =/= 4
    \text{The minimum is 4 or 5} =/= 4
    \text{Either 5 or it is } 4 =/= 4
    \text{There are more than 12 ways} =/= 12
    \text{Alice is } 5 =/= \text{Bob is } 5
  `,
  "values past the bounds": String.raw`
    9^{9^{9}} == 9^{9^9}
    1000000! == 1000000 !
    9^{9^{9}} =/= 9^{9^{8}}
    1000000! =/= 1000001!
    1e999999999 =/= \infty
    1e-999999999 =/= 0
  `,
};
