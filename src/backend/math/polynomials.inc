/* Polynomials and constants, written by tools/polynomials.py. */

/* (exp(x) - 1 - x) / x^2, within 6e-08 on [-0.3466, 0.34661] */
SWI_MATH(float, exp_polynomial_f32, (float x), {
  float p = 0.00139262329f;
  p = swi_horner_f32(x, p, 0.00836317893f, 0.0416665524f, 0.166665763f, 0.500000000f);
  return p;
})

/* (exp(x) - 1 - x) / x^2, within 1e-18 on [-0.3466, 0.34661] */
SWI_MATH(double, exp_polynomial_f64, (double x), {
  double p = 2.0914774745970658e-09;
  p = swi_fma_f64(x, p, 2.510521604623924e-08);
  p = swi_fma_f64(x, p, 2.7557273405637173e-07);
  p = swi_horner_f64(x, p, 2.7557255402509297e-06, 2.4801587325769872e-05, 0.0001984126987481881,
                     0.0013888888888883666);
  p = swi_horner_f64(x, p, 0.008333333333326136, 0.04166666666666667, 0.1666666666666667, 0.5);
  return p;
})

/* (2 atanh(s) - 2 s) / s^3 at x = s^2, within 2e-07 on [0, 0.02944] */
SWI_MATH(float, log_polynomial_f32, (float x), {
  float p = 0.295800447f;
  p = swi_fma_f32(x, p, 0.399887770f);
  p = swi_fma_f32(x, p, 0.666666865f);
  return p;
})

/* (2 atanh(s) - 2 s) / s^3 at x = s^2, within 3e-16 on [0, 0.02944] */
SWI_MATH(double, log_polynomial_f64, (double x), {
  double p = 0.14616576421644387;
  p = swi_fma_f64(x, p, 0.15331711346672997);
  p = swi_fma_f64(x, p, 0.18182889433757515);
  p = swi_horner_f64(x, p, 0.22222211130560726, 0.28571428626001427, 0.3999999999989945,
                     0.666666666666667);
  return p;
})

/* (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5 at x = s^2, within 2e-18 on [0, 0.02944] */
SWI_MATH(double, pow_polynomial_f64, (double x), {
  double p = 0.11723170160799075;
  p = swi_fma_f64(x, p, 0.11706237148816372);
  p = swi_fma_f64(x, p, 0.13334804663624336);
  p = swi_fma_f64(x, p, 0.15384594963074136);
  p = swi_horner_f64(x, p, 0.181818183353876, 0.22222222221655907, 0.28571428571429364, 0.4);
  return p;
})

/* (sin(pi f / 2) - pi f / 2) / f^3 at x = f^2, within 8e-08 on [0, 0.2501] */
SWI_MATH(float, sin_polynomial_f32, (float x), {
  float p = -0.00462194299f;
  p = swi_fma_f32(x, p, 0.0796870291f);
  p = swi_fma_f32(x, p, -0.645964026f);
  return p;
})

/* (sin(pi f / 2) - pi f / 2) / f^3 at x = f^2, within 8e-17 on [0, 0.2501] */
SWI_MATH(double, sin_polynomial_f64, (double x), {
  double p = 5.6422054750288415e-08;
  p = swi_fma_f64(x, p, -3.598702839039564e-06);
  p = swi_horner_f64(x, p, 0.00016044116659232323, -0.0046817541342525065, 0.07969262624614419,
                     -0.6459640975062462);
  return p;
})

/* (cos(pi f / 2) - 1) / f^2 at x = f^2, within 8e-10 on [0, 0.2501] */
SWI_MATH(float, cos_polynomial_f32, (float x), {
  float p = 0.000906734902f;
  p = swi_fma_f32(x, p, -0.0208615270f);
  p = swi_fma_f32(x, p, 0.253669411f);
  p = swi_fma_f32(x, p, -1.23370051f);
  return p;
})

/* (cos(pi f / 2) - 1) / f^2 at x = f^2, within 5e-19 on [0, 0.2501] */
SWI_MATH(double, cos_polynomial_f64, (double x), {
  double p = -6.329373560219462e-09;
  p = swi_fma_f64(x, p, 4.71067824882157e-07);
  p = swi_fma_f64(x, p, -2.5202039024022038e-05);
  p = swi_horner_f64(x, p, 0.000919260274546377, -0.02086348076334075, 0.2536695079010478,
                     -1.2337005501361697);
  return p;
})

/* (atan(t) - t) / t^3 at x = t^2, within 2e-08 on [0, 0.1716] */
SWI_MATH(float, atan_polynomial_f32, (float x), {
  float p = -0.0645159706f;
  p = swi_horner_f32(x, p, 0.107436314f, -0.142639458f, 0.199995399f, -0.333333313f);
  return p;
})

/* (atan(t) - t) / t^3 at x = t^2, within 3e-17 on [0, 0.1716] */
SWI_MATH(double, atan_polynomial_f64, (double x), {
  double p = -0.019174543572021332;
  p = swi_fma_f64(x, p, 0.03922974453661223);
  p = swi_fma_f64(x, p, -0.05085383488842831);
  p = swi_horner_f64(x, p, 0.058581362519061465, -0.06664509989818045, 0.07692183087342026,
                     -0.0909090457366906);
  p = swi_horner_f64(x, p, 0.11111111015146714, -0.1428571428466518, 0.19999999999995513,
                     -0.3333333333333333);
  return p;
})

/* (asin(s) - s) / s^3 at x = s^2, within 7e-08 on [0, 0.25] */
SWI_MATH(float, asin_polynomial_f32, (float x), {
  float p = 0.0380850248f;
  p = swi_horner_f32(x, p, 0.0265545417f, 0.0450013801f, 0.0749885514f, 0.166666731f);
  return p;
})

/* (asin(s) - s) / s^3 at x = s^2, within 2e-17 on [0, 0.25] */
SWI_MATH(double, asin_polynomial_f64, (double x), {
  double p = 0.028757851367421566;
  p = swi_horner_f64(x, p, -0.014851887071247204, 0.01740087944269402, 0.005457506718640358,
                     0.01032281435018578);
  p = swi_horner_f64(x, p, 0.011479177415184906, 0.013971212973552933, 0.017352392720869973,
                     0.02237217294214989);
  p = swi_horner_f64(x, p, 0.030381944138531247, 0.04464285714635543, 0.07499999999998433,
                     0.16666666666666669);
  return p;
})

/* erf(a) / a - 1 at x = a^2, within 1e-09 on [0, 1] */
SWI_MATH(float, erf_polynomial_f32, (float x), {
  float p = 7.87587487e-05f;
  p = swi_fma_f32(x, p, -0.000801686430f);
  p = swi_fma_f32(x, p, 0.00518908724f);
  p = swi_horner_f32(x, p, -0.0268542115f, 0.112835944f, -0.376126260f, 0.128379166f);
  return p;
})

/* erf(a) / a - 1 at x = a^2, within 7e-18 on [0, 1] */
SWI_MATH(double, erf_polynomial_f64, (double x), {
  double p = -7.795898827002142e-10;
  p = swi_fma_f64(x, p, 1.3720064546777686e-08);
  p = swi_fma_f64(x, p, -1.6208483801871705e-07);
  p = swi_fma_f64(x, p, 1.6447424703317362e-06);
  p = swi_horner_f64(x, p, -1.492473690741966e-05, 0.00012055294904839707, -0.0008548325975389692,
                     0.0052239776071164225);
  p = swi_horner_f64(x, p, -0.02686617064323777, 0.11283791670945006, -0.37612638903183543,
                     0.12837916709551256);
  return p;
})

/* (1 + 2 a) exp(a^2) erfc(a) - 1 at x = (a - 4) / (a + 4), within 1e-08 on [-1, 0.75] */
SWI_MATH(float, erfc_polynomial_f32, (float x), {
  float p = -0.000427557970f;
  p = swi_fma_f32(x, p, -0.000576474180f);
  p = swi_fma_f32(x, p, 0.00536928326f);
  p = swi_fma_f32(x, p, -0.0162682980f);
  p = swi_horner_f32(x, p, 0.0369715728f, -0.0663240254f, 0.0937841907f, -0.101037838f);
  p = swi_horner_f32(x, p, 0.0680914372f, 0.0153794913f, -0.139620945f, 0.232995123f);
  return p;
})

/* (1 + 2 a) exp(a^2) erfc(a) - 1 at x = (a - 4) / (a + 4), within 2e-17 on [-1, 0.75] */
SWI_MATH(double, erfc_polynomial_f64, (double x), {
  double p = -1.8206098680308682e-09;
  p = swi_fma_f64(x, p, -1.3670989863347383e-08);
  p = swi_fma_f64(x, p, -7.71541861441783e-09);
  p = swi_horner_f64(x, p, 1.1534943745754157e-07, 6.270727157198311e-08, -8.351619688696847e-07,
                     3.0135049944875397e-07);
  p = swi_horner_f64(x, p, 5.7178872846321855e-06, -1.1224789135154701e-05, -2.4403169244974074e-05,
                     0.000150622243948303);
  p = swi_horner_f64(x, p, -0.00019925550755614952, -0.00075777334141333, 0.005031969755895426,
                     -0.016197734059115006);
  p = swi_horner_f64(x, p, 0.03716751556249286, -0.06633036581152939, 0.09373283499679412,
                     -0.10103906603635213);
  p = swi_horner_f64(x, p, 0.06809705425473732, 0.01537965210262074, -0.1396211168405629,
                     0.2329951186255525);
  return p;
})

/* erf_inv(a) / v - 1 at v^2 = -log(1 - a^2), x = v^2 - 2, within 2e-08 on [-2, 2] */
SWI_MATH(float, erf_inv_polynomial_f32, (float x), {
  float p = -5.49341621e-08f;
  p = swi_fma_f32(x, p, -2.81725391e-07f);
  p = swi_fma_f32(x, p, 6.12622398e-06f);
  p = swi_horner_f32(x, p, -1.25996485e-05f, -0.000526966469f, 0.00870792754f, -0.0944536552f);
  return p;
})

/* erf_inv(a) / v - 1 at v^2 = -log(1 - a^2), x = v^2 - 2, within 3e-17 on [-2, 2] */
SWI_MATH(double, erf_inv_polynomial_f64, (double x), {
  double p = -8.358579787766408e-17;
  p = swi_horner_f64(x, p, -2.821579141589764e-16, 7.0963588910587935e-15, -5.454014097846792e-15,
                     -3.693330680268761e-13);
  p = swi_horner_f64(x, p, 1.909924587241708e-12, 1.18790601434697e-11, -1.6544761162833397e-10,
                     9.833405574592819e-11);
  p = swi_horner_f64(x, p, 9.613617942546347e-09, -5.598569666712845e-08, -3.435199975708171e-07,
                     6.128531504489619e-06);
  p = swi_horner_f64(x, p, -1.2479284211471237e-05, -0.0005269676649084462, 0.008707867621557749,
                     -0.09445365522174833);
  return p;
})

/* the same at x = (v - 4) / (v + 4), within 4e-08 on [-0.3334, 0.2005] */
SWI_MATH(float, erf_inv_tail_polynomial_f32, (float x), {
  float p = -1.58808076f;
  p = swi_fma_f32(x, p, -2.07095981f);
  p = swi_horner_f32(x, p, 0.343348294f, 0.327205271f, -0.218091071f, 0.111679614f);
  p = swi_horner_f32(x, p, -0.0100586442f, -0.0790206641f, 0.0990974009f, -0.0400541313f);
  return p;
})

/* the same at x = (v - 4) / (v + 4), within 2e-17 on [-0.3334, 0.2005] */
SWI_MATH(double, erf_inv_tail_polynomial_f64, (double x), {
  double p = 228535.75136700764;
  p = swi_fma_f64(x, p, 414760.1665325037);
  p = swi_horner_f64(x, p, 249511.93307497248, -19659.231599459465, -91474.6273930459,
                     -18968.135845167642);
  p = swi_horner_f64(x, p, 19928.58995827275, 4772.4906586100105, -4235.777929620513,
                     -324.43556885365535);
  p = swi_horner_f64(x, p, 801.4727420423927, -136.5944179121193, -90.88128957007706,
                     50.07772030609336);
  p = swi_horner_f64(x, p, -4.184612127165891, -5.733121191732487, 3.2510070240664874,
                     -0.8303316206434537);
  p = swi_horner_f64(x, p, -0.057480668780796856, 0.23767925778498916, -0.20570181058143366,
                     0.11400604586893716);
  p = swi_horner_f64(x, p, -0.01021954188702903, -0.07904039680772298, 0.09909805909537465,
                     -0.04005410466095567);
  return p;
})

/* a digamma(a) / (a - its root) at x = a - 1.5, within 5e-18 on [-0.5, 0.5] */
SWI_MATH(double, digamma_polynomial_f64, (double x), {
  double p = -8.330017764155427e-08;
  p = swi_horner_f64(x, p, 2.086174950945902e-07, -4.343344704424389e-07, 1.0900440594791301e-06,
                     -2.778815077217573e-06);
  p = swi_horner_f64(x, p, 7.00085274570018e-06, -1.7687223169837115e-05, 4.4924967963555466e-05,
                     -0.00011492419795785276);
  p = swi_horner_f64(x, p, 0.0002971387135965835, -0.0007808823636548008, 0.002105524543932196,
                     -0.005921836374555441);
  p = swi_horner_f64(x, p, 0.017935099659936202, -0.06281369492028008, 0.315614744109642,
                     1.4265838140477494);
  return p;
})

/* Four parts that sum to 2^(32 row) 2 / pi, modulo 4 */
SWI_MATH(double, two_over_pi, (uint64_t row, uint64_t part), {
  static const double parts[] = {
      0x1.45f306dc9c880p-1,    0x1.529fc2757d1f0p-52,   0x1.4d377036d8a58p-102,
      -0x1.9b0ef1bef806cp-154, -0x1.b1bbead603d88p+0,   -0x1.4170565911f90p-51,
      -0x1.275a99b0ef1c0p-102, 0x1.07f9458eaf7afp-154,  0x1.fc2757d1f5350p+0,
      -0x1.11f924eb53360p-51,  -0x1.de37df00d74e0p-103, -0x1.508510ea79237p-154,
      0x1.f534ddc0db628p+0,    0x1.5993c43904200p-52,   -0x1.ae9c5421443a0p-104,
      -0x1.3c91b7238b7b6p-153, 0x1.b6c52b3278870p-1,    0x1.041fe5163abe0p-52,
      -0x1.443a9e48db920p-104, 0x1.d2126e9700325p-155,  0x1.3c439041fe518p+0,
      -0x1.c5421443a9e50p-52,  0x1.c91b8e9093748p-102,  0x1.c00c925dd413ap-153,
      0x1.fe5163abdebc0p+0,    -0x1.d4f246dc8e2e0p-51,  0x1.26e9700324970p-103,
      0x1.d413a32439fc4p-153,  -0x1.0a21d4f246dc0p-3,   -0x1.1c5bdb22d2000p-52,
      0x1.924bba8274648p-102,  0x1.cfe1deb1cb12ap-156,  0x1.b7246e3a424e0p+0,
      -0x1.68ffcdb688af8p-51,  -0x1.8b9b78c078850p-102, -0x1.c69dacb1822f0p-153,
      -0x1.bdb22d1ff9b70p+0,   0x1.77504e8c90e80p-51,   -0x1.e214e34ed6580p-104,
      -0x1.822efb9415a29p-153, 0x1.924bba8274600p-6,    0x1.21cfe1deb1cb0p-52,
      0x1.29a73ee882360p-104,  -0x1.5a28976f62cc7p-157, -0x1.f62e6de301e20p+0,
      -0x1.4e34ed658c110p-52,  -0x1.df7282b4512f0p-102, 0x1.09d338e04d68cp-153,
      0x1.fc3bd63962530p-1,    0x1.39f74411afa98p-51,   -0x1.44bb7b1663900p-104,
      0x1.35a2fbf209cc9p-155,  0x1.62534e7dd1040p-1,    0x1.afa975da24278p-51,
      -0x1.98e3f652e8208p-102, 0x1.04e64758e60d5p-154,  -0x1.177dca0ad1448p+0,
      -0x1.dbd8b31c7eca8p-51,  0x1.17df904e64758p-102,  0x1.cc1a99cfa4e42p-155,
      0x1.2ebb4484e99c8p+0,    -0x1.fb29741037d80p-53,  -0x1.9b8a719f2b318p-102,
      -0x1.6c6f740e8840ep-157, 0x1.d338e04d68bf0p-1,    -0x1.bec66e29c6800p-56,
      0x1.a99cfa4e42300p-103,  -0x1.d1081b5f13802p-154, -0x1.4ba081bec66e0p+0,
      -0x1.4e33e566305b0p-51,  -0x1.bdd03a21036c0p-103, 0x1.d8ffc4bffef03p-155,
      0x1.3991d63983530p+0,    0x1.cfa4e422fc5e0p-51,   -0x1.036be27003b40p-103,
      -0x1.0fd33f8086877p-163, 0x1.835339f49c848p+0,    -0x1.03a21036be270p-51,
      -0x1.da00087e9a000p-110, 0x1.fde5e2316b415p-157,  0x1.3908bf177bf20p-1,
      0x1.41d8ffc4bfff0p-51,   -0x1.fa67f010d0ee0p-104, -0x1.d297d64b824b2p-154,
      -0x1.081b5f13801e0p-2,   0x1.7ffde05980ff0p-52,   -0x1.a1dce94beb240p-105,
      -0x1.c125930261b07p-153, -0x1.c00ed00043f50p-1,   0x1.80fef2f118b60p-52,
      -0x1.7d64b824b2608p-102, 0x1.9e4f96136e9e9p-153,  -0x1.0fd33f8086880p-3,
      0x1.18b5a0a6d1f70p-52,   -0x1.64c0986c1a7b0p-103, -0x1.22c2e70265868p-154,
      -0x1.0d0ee74a5f580p-4,   -0x1.2e092c98130e0p-52,  0x1.f2c26dd3d1900p-102,
      -0x1.32c3402ba515bp-153, -0x1.4beb25c125930p-1,   -0x1.30d834f648b00p-56,
      -0x1.738132c3402c0p-105, 0x1.6ba93dd63f5f3p-155,  -0x1.25930261b06a0p-1,
      0x1.36e9e8c7ecd40p-53,   -0x1.a015d28ad8460p-104, 0x1.8fd7cbe2f67a1p-153,
      -0x1.b069ec9161740p-1,   0x1.fb34f2ff516b8p-51,   0x1.49eeb1faf97c8p-102,
      -0x1.0985f18c10eb6p-153, -0x1.61738132c3400p-1,   -0x1.5d28ad8453810p-52,
      -0x1.0683a130be318p-102, -0x1.0eb5ada2b2809p-157, -0x1.61a015d28ad88p+0,
      0x1.d63f5f2f8bda0p-51,   -0x1.7c63043ad6b70p-103, 0x1.d4d7f6bf623f2p-153,
      0x1.7527bac7ebe60p+0,    -0x1.d0985f18c10e0p-53,  -0x1.6b5b456501280p-102,
      -0x1.3b81ca8bdea7fp-154};
  return parts[4 * row + part];
})
