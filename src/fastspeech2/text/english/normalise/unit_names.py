"""The symbols of units of measure, and their names."""

from fastspeech2.text.english.normalise.rule import table

# These mean nothing else, so they need no number.
CERTAIN = table(
    """km kilometer, kms kilometer, cm centimeter, μm micrometer, kg kilogram, kgs kilogram,
    mg milligram, mcg microgram, μg microgram, lb pound, lbs pound, oz ounce, ml milliliter,
    mL milliliter, dL deciliter, μL microliter, tsp teaspoon, tbsp tablespoon, Tbsp tablespoon,
    mph mile per hour, kph kilometer per hour, kmh kilometer per hour, mpg mile per gallon,
    Hz hertz, kHz kilohertz, MHz megahertz, GHz gigahertz, kW kilowatt, kWh kilowatt hour,
    MWh megawatt hour, GWh gigawatt hour, TWh terawatt hour, mAh milliamp hour, kcal kilocalorie,
    kbps kilobit per second, Kbps kilobit per second, Mbps megabit per second, hrs hour, yrs year,
    Gbps gigabit per second, mins minute, secs second, μs microsecond, dB decibel, kPa kilopascal,
    hPa hectopascal, mmHg millimeter of mercury, mmol millimole, kJ kilojoule, sqft square foot,
    °C degree celsius, °F degree fahrenheit, °c degree celsius, °f degree fahrenheit, ° degree,
    μS microsiemens, μSv microsievert, mSv millisievert, μA micro amp, μW microwatt, μmol micromole,
    kVA kilovolt amp, dBm D B M, dBA A weighted decibel, inHg inch of mercury, ppb part per billion,
    Mbit megabit, Gbit gigabit, kbit kilobit, THz terahertz, MΩ mega ohm, kWp kilowatt peak"""
)
UNITS = CERTAIN | table(
    """m meter, mm millimeter, nm nanometer, mi mile, yd yard, yds yard, ft foot, in inch, g gram,
    l liter, L liter, cl centiliter, dl deciliter, gal gallon, qt quart, pt point, pts point,
    ha hectare, ns nanosecond, ms millisecond, s second, sec second, min minute, h hour, hr hour,
    wk week, wks week, mo month, mos month, yr year, W watt, mW milliwatt, MW megawatt, GW gigawatt,
    Wh watt hour, V volt, mV millivolt, kV kilovolt, mA milliamp, Ω ohm, kΩ kilo ohm, μF microfarad,
    kB kilobyte, KB kilobyte, kb kilobyte, MB megabyte, mb megabyte, GB gigabyte, gb gigabyte,
    TB terabyte, PB petabyte, KiB kibibyte, MiB mebibyte, GiB gibibyte, Mb megabit, Gb gigabit,
    px pixel, MP megapixel, fps frame per second, bpm beat per minute, cal calorie,
    rpm revolution per minute, psi pound per square inch, ppm part per million, hp horsepower,
    wpm word per minute, mbar millibar, MPa megapascal, Nm newton meter, mol mole, lm lumen, lx lux,
    kt knot, kts knot, deg degree, KM kilometer, Km kilometer, KG kilogram, Kg kilogram,
    MPH mile per hour, ghz gigahertz, kwh kilowatt hour, mbps megabit per second, ¢ cent, pcs piece,
    tbs tablespoon, Tbs tablespoon, TBSP tablespoon, tbsps tablespoon, Tsp teaspoon, TSP teaspoon,
    tsps teaspoon, OZ ounce, LB pound, LBS pound, doz dozen, bps basis point, bp basis point,
    pct percent, ug microgram, ng nanogram, um micrometer, uS microsiemens, mS millisiemens,
    uSv microsievert, uA micro amp, uF microfarad, nF nanofarad, pF picofarad, mH millihenry,
    μH microhenry, Ah amp hour, mWh milliwatt hour, kA kilo amp, VA volt amp, VAC volt A C,
    VDC volt D C, Pa pascal, GPa gigapascal, atm atmosphere, kN kilonewton, MJ megajoule,
    GJ gigajoule, eV electron volt, Bq becquerel, pCi picocurie, Sv sievert, cd candela, kn knot,
    gpm gallon per minute, GPM gallon per minute, lpm liter per minute, ct cent,
    cfm cubic foot per minute, CFM cubic foot per minute, BTU B T U, Btu B T U,
    IU international unit, mEq milliequivalent, nmol nanomole, rad radian, dbm D B M, db decibel,
    hz hertz, khz kilohertz, mhz megahertz, kw kilowatt, KW kilowatt, KWh kilowatt hour,
    mah milliamp hour, hpa hectopascal, tb terabyte, TiB tebibyte, Tbps terabit per second,
    Kb kilobit, msec millisecond, wh watt hour"""
)
PLURALS = table(
    """foot feet, inch inches, horsepower horsepower, lux lux, dozen dozen, percent percent,
    millihenry millihenries, microhenry microhenries"""
)


def plural(name: str) -> str:
    """The noun that is counted comes last, or else before "per", "of" or a scale's name."""
    for tail in (" per ", " of ", " celsius", " fahrenheit", " peak", " A C", " D C"):
        if tail in name:
            head, _, rest = name.partition(tail)
            return plural(head) + tail + rest
    *kind, noun = name.split()
    is_same = noun.endswith(("hertz", "siemens")) or noun.isupper()
    return " ".join([*kind, noun if is_same else PLURALS.get(noun, noun + "s")])
