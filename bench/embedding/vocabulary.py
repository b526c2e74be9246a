"""Words for each fact. `a|b` offers a choice, and {} marks what a sentence fills in."""

# By the size of the azimuth in degrees, from the view direction round to the camera's side.
BEARINGS = {
    15: "from straight behind the subject|from directly behind, toward the lens"
    "|straight into the camera|from dead ahead, so the subject is backlit"
    "|from the back of the scene|as a direct backlight|contre-jour",
    40: "from behind the subject, a little to the {side}|as a backlight just {side} of centre"
    "|from the background, slightly {side}|from almost behind, toward the {side} of the frame",
    70: "from the back {side}|from behind and to the {side}|as a rim light from the {side} rear"
    "|as a kicker from back {side}|three-quarter back on the {side}|from the far {side} corner",
    110: "from directly {side}|from due {side}, side-on|as pure side light from the {side}"
    "|at 90 degrees camera-{side}|straight across from the {side}|as split lighting from {side}",
    140: "from the front {side}|from 45 degrees camera-{side}|three-quarter front on the {side}"
    "|from the near {side}|as a Rembrandt key on the {side}|diagonally from the {side} foreground",
    165: "from just {side} of the camera|from over the photographer's {side} shoulder"
    "|from the front, slightly {side}|as loop lighting a little {side} of the lens",
    181: "from directly behind the camera|from the front, head-on|as flat frontal light"
    "|along the lens axis|from the camera's position|frontally, like an on-camera flash",
}
SIDES = (
    "from the {side}|from {side}|on the {side}|camera-{side}|camera {side}|from camera {side}"
    "|from the {side} side|from the {side}-hand side|off to the {side}|from frame {side}"
    "|from screen {side}|at the {side} edge of the picture|just out of frame to the {side}"
    "|coming in from the {side}|placed to the {side} of the subject|to my {side}|at {side}"
    "|going from {side} to {other}|{side}-to-{other}|from the {side} of the photo"
    "|over on the {side}"
    "|in the {side} corner|on the viewer's {side}"
    "|entering at the {side} and fading to the {other}|to the {side} of {subject}|{side} of frame"
    "|{side} of the lens|on the {side} as we look at it|at the {side} of the shot|way out {side}"
    "|on the photographer's {side}|{side} of centre|somewhere to the {side}|at the far {side}"
    "|from beyond the {side} border|through {opening} on the {side}|from {opening} at {side}"
    "|by way of {opening} to the {side}|from the {side} rather than the {other}"
    "|not from the {other} but from the {side}|from the {side}, not the {other}"
    "|at the {side}, aimed {other}|on the {side} and pointing toward the {other}"
    "|from the {side}, heading {other}wards|crossing from the {side} over to the {other}"
    "|opposite the {other} wall|travelling {other}ward|sweeping {side} to {other}"
)
CORNERS = (
    "from the {row} {side}|{row} {side}|in the {row} {side} corner|from {row}-{side}"
    "|at {row} {side} of the frame|entering {row} {side}|from the {row} {side}, aimed {other}"
)
# The hour on a clock's face that a light at the right, or the left, stands at.
CLOCKS = {"right": "one|two|three|2|3", "left": "nine|ten|eleven|9|10"}
RIVALS = (
    "{minor} on the {other}|{minor} to the {other}|{minor} camera {other}|{minor} at {other}"
    "|{minor} from the {other}|there is {minor} on the {other}|on the {other}, {minor}"
    "|{minor} {stands} to the {other} of {subject}|the {other} has just {minor}"
    "|{minor} on the {other} {adds little}|{any source} on the {other} {adds little}"
    "|{blocker} on the {other}|{blocker} to the {other} of {subject}|{blocker} camera {other}"
    "|{blocker} {stands} at the {other}|the {opening bare} on the {other} is {shut}"
    "|{subject} {stands} on the {other}|{subject} is at the {other} of the frame"
)
LEADS = (
    "{stated} {dominates}|the main light is {stated}|most of the light is {stated}"
    "|it is really lit by {stated}|the key is {stated}|what counts is {stated}|{stated}|{stated}"
)
TERSE = "{side} {source}|{side} side {source}|{source} {side}|{side}-lit|lit from {side}"
DARK_SIDES = (
    "shadows {fall} to the {other}|{shadow} {fall} toward the {other}|{shadow} {fall} {other}ward"
    "|{subject} {casts} {shadow} to the {other}|{subject} {casts} a shadow on the {other}"
    "|the {other} {part} is {dark}|the {other} {part} of {subject} is {dark}"
    "|{subject} is {dark} on the {other}|darker toward the {other}|{shadow} on the {other}"
    "|it falls off to the {other}|no light reaches the {other}|only darkness on the {other}"
    "|everything fades to black on the {other}|shade gathers at the {other} of {subject}"
    "|{shadow} {fall} away from the {side}|the light travels toward the {other}"
    "|beams point to the {other}|the shadow of {subject} lies to its {other}"
    "|the {other} {part} gets no light|the {other} is the shadow side|{shadow} pointing {other}"
    "|only a {weak} fill on the {other}|a {weak} reflector on the {other}|negative fill at {other}"
    "|the {other} is two stops under|a {weak} bounce lifts the {other} {part}"
    "|the lamp on the {other} is off|nothing but gloom to the {other}"
    "|{subject} {casts} {shape} {other}wards|{subject} {casts} {shape} to the {other} of it"
    "|{subject} {casts} {shape} on the {ground} to the {other}|{shape} lies {other} of {subject}"
    "|{subject} has {shape} on its {other}|{shadow} {fall} across the {ground} to the {other}"
    "|{subject} with the {dark bare} side on the {other}|the {dark bare} {part} is on the {other}"
    "|the {dark bare} {part} faces {other}|the {part} nearest the {other} is {dark}"
    "|it gets {darker} toward the {other}|the further {other}, the {darker}|{other} {part} {dark}"
    "|the {other} of the picture {sinks}|the {other} {part} {sinks}|{subject} {sinks} at {other}"
    "|{shadow} {fall} from {side} to {other}|the nose shadow falls to frame {other}"
    "|the {other} {part} is {darker} than the {side}|{other}-facing surfaces are {dark}"
    "|the {other} {part} is turned away from the light|{subject} hides from the sun at {other}"
)
LIT_SIDES = (
    "the {side} {part} is {lit}|the {side} {part} of {subject} is {lit}|brighter on the {side}"
    "|{subject} is {lit} on the {side}|highlights sit on the {side} of {subject}"
    "|only the {side} {part} catches the light|catchlights to the {side}|glints along the {side}"
    "|surfaces facing {side} are {lit}|{subject} faces the light on the {side}"
    "|a bright edge down the {side} {part}|the {side} is the lit side|hot spot at the {side}"
    "|{side}-facing surfaces are {lit}|it gets brighter toward the {side}|{side} {part} {lit}"
    "|the {side} {part} is brighter than the {other}|the {part} nearest the {side} is {lit}"
    "|{subject} looks {side}, into the {dazzle}|{subject} turns {side} toward the {dazzle}"
    "|{dazzle} at the {side} of the frame|the {dazzle} is strongest on the {side}"
    "|a highlight runs down the {side} of {subject}|rim of light on the {side} {part}"
    "|highlights at {clock} o'clock|the sky is {lit} at the {side}|{subject} warms its {side} side"
    "|light pools at the {side} and dies away to the {other}|the {lit} {part} is on the {side}"
)
DEPTH_SIDES = {
    True: "shadows fall toward the camera|shadows stretch toward the viewer|backlit"
    "|{subject} is a silhouette|{subject} is rimmed with light|we look into the light",
    False: "shadows fall away from the camera|shadows hide behind {subject}|front-lit"
    "|{subject} is lit full on|the light is at our back",
}
# By elevation in degrees.
HEIGHTS = {
    -12: "from below|from underneath|as uplight|from floor level",
    8: "level|at eye level|horizontally|on the horizon|grazing",
    22: "low|at a low angle|just above the horizon|raking|low down",
    38: "slightly raised|about 30 degrees up|a little above eye level|at a moderate height",
    55: "high|about 45 degrees up|from well above|from high up|elevated",
    72: "very high|steeply from above|nearly overhead|about 60 degrees up",
    91: "straight overhead|from directly above|as top light|from the zenith|top-down",
}
HARDNESS = {
    0.05: "very soft|diffuse|diffused|shadowless|overcast-soft|hazy",
    0.2: "soft|gentle|broad|smooth|wrapping",
    0.5: "fairly hard|semi-hard|defined|moderately crisp",
    2: "hard|harsh|crisp|sharp|direct|punchy|stark",
}
FOCUS = {
    0.25: "the light is even all round|it is flat and ambient|contrast is very low",
    0.45: "there is plenty of fill|shadows stay open|contrast is gentle",
    0.7: "it is clearly directional|there is some fill|contrast is moderate",
    2: "there is almost no fill|shadows are deep|contrast is high and dramatic",
}
BRIGHTNESS = {
    -3: "very dark|low-key|moody|gloomy",
    -1.7: "dim|subdued|shady|muted",
    -0.7: "moderately lit|of medium brightness|normally exposed",
    99: "bright|high-key|airy|luminous",
}
COLOURS = {
    "cold": "cold|icy|bluish|steely blue|blue-hour|10000K",
    "cool": "cool|slightly blue|cool white|silvery|7500K",
    "neutral": "neutral|white|clean white|grey|daylight-balanced|colourless",
    "mild": "slightly warm|creamy|off-white|ivory|5000K",
    "warm": "warm|golden|yellowish|honey-coloured|4000K",
    "amber": "amber|very warm|tungsten|deep golden|fiery|2700K",
    "red": "red|crimson|scarlet",
    "orange": "orange|sodium orange|copper",
    "yellow": "yellow|yellow-green|lemon",
    "green": "green|greenish|leafy green",
    "cyan": "cyan|teal|turquoise",
    "blue": "blue|deep blue|electric blue",
    "purple": "purple|violet|lilac",
    "pink": "pink|magenta|rosy",
}
SOURCES = {
    "any": "light|light|lighting|key light|key|main light|illumination|light source|glow|beam"
    "|rays|source|shaft of light|brightness",
    "hard day": "sun|sunlight|sunshine|direct sun|sunbeams|morning sun|winter sun|daylight",
    "low sun": "sunset|sunset|sunrise|golden hour|evening sun|low sun|dawn|late afternoon sun"
    "|setting sun|sundown|first light",
    "high sun": "midday sun|noon sun|summer sun",
    "soft day": "overcast|overcast|cloudy sky|daylight|skylight|open shade|dusk|twilight|fog"
    "|a gap in the clouds",
    "night": "moonlight|street lamp|streetlight|headlights|night light|floodlight|campfire"
    "|moon|searchlight|lighthouse|shop window|porch light",
    "hard indoors": "spotlight|bare bulb|lamp|flash|strobe|torch|desk lamp|fresnel|LED"
    "|speedlight|spot|snoot|work light|projector|flashlight|follow spot|HMI|sconce",
    "soft indoors": "window light|window|softbox|octabox|umbrella|doorway|panel|lampshade"
    "|beauty dish|strip box|scrim|bay window|floor lamp|china ball|stained glass|open door"
    "|book light|glass wall|ring light|television|balcony door|north light",
    "flame": "candle|candlelight|firelight|fireplace|lantern|hearth|oil lamp|stove|forge|match",
    "coloured": "neon|neon sign|gel|gelled strobe|stage light|screen glow|neon tube|LED strip",
    "neon": "neon|neon|neon sign|neon light|neon glow|cyberpunk neon|nightclub light",
}
JOINTS = (", ", ", ", ". ", ". ", " ", " and ", "; ", " with ", ", while ", ", but ", ", though ")
PLACES = {
    True: "indoors|inside|in a room|in an interior|under a roof",
    False: "outdoors|outside|in the open air|in an exterior|under the open sky",
}
FILLERS = {
    "subject": "the subject|the face|her face|his face|the model|a man|a woman|the child|the dog"
    "|a cat|the bottle|the vase|a bowl of fruit|the cake|the cup|the car|the building|the trees"
    "|the hills|the rocks|the table|the room|the street|the scene|the frame|everything|each object"
    "|the statue|the product|the watch|a chair|the boats|the fence|the wall|the people|the sphere"
    "|a dancer|the old man|a horse|the bride|a teapot|an apple|the tower|a cyclist|the bread|a shoe"
    "|the columns|a glass|the dunes|a bird|the singer|my friend|the flowers|a camera|the posts"
    "|a toy|the barn|the cliffs|his hands|the books|a ring|the bridge|the pier|an egg|she|he|it",
    "topic": "portrait|headshot|still life|food photo|product shot|landscape|street scene|render"
    "|film still|kitchen|bedroom|office|cafe|forest|beach|city|wedding photo|close-up|interview"
    "|church|desert|garden|workshop|fashion shoot|painting|alley|field|museum|concert|harbour"
    "|macro shot|selfie|packshot|noir scene|mountain view|gym|market|bathroom|train station",
    "aside": "it was last {season}|taken on holiday|for a {topic}|no people|thanks|please"
    "|like an old painting|very cosy|lots of atmosphere|shot on film|50mm, wide open|ISO 800"
    "|we had just left the {topic}|that feels right|right now|there was little time left"
    "|my client likes that|nothing fancy|dust in the air|{subject} is in the middle|it is quiet"
    "|I remember it from a film|the background is plain|just after the rain|if you have one",
    "season": "winter|summer|spring|autumn|week|year",
    "opening": "a window|a door|the curtains|a gap|the trees|the blinds|an arch|a hatch",
    "opening bare": "window|door|curtain|blind|shutter",
    "shut": "shut|closed|drawn|dark|boarded up|covered",
    "minor": "a {weak} {any source}|a {weak} {any source}|a {weak} fill|a reflector|a bounce card"
    "|a little spill|a {weak} kicker|some fill|a {weak} rim|a white board|an unlit {any source}",
    "any source": "lamp|light|candle|glow|screen|bulb|LED|strobe|window|torch|lantern|softbox",
    "blocker": "a black flag|negative fill|a black card|a dark wall|black cloth|a flag|no fill",
    "adds little": "barely registers|adds almost nothing|is switched off|is only for show|is dead"
    "|is much weaker|just fills|hardly matters|is three stops down|does very little",
    "dominates": "dominates|does the real work|is the key|lights the scene|is far stronger|wins"
    "|provides most of the light|overpowers it|is the main source",
    "stands": "stands|sits|is|is placed|hangs|waits",
    "shape": "a shadow|its silhouette|a dark streak|a long shadow|a dark shape|a stripe of shade",
    "ground": "floor|wall|grass|sand|table|snow|road|backdrop|ground",
    "dark bare": "dark|shadow|shaded|unlit|shady|dim|darker",
    "darker": "darker|dimmer|gloomier|murkier|duller|blacker",
    "sinks": "sinks into shade|falls to black|disappears in shadow|melts into the dark|goes dark",
    "dazzle": "glare|light|sun|glow|flare|brightness",
    "ask": "I want|looking for|find me|show me|something like|need|give me|a photo with|shot with",
    "verb": "comes|falls|shines|pours in|streams in|arrives|spills in|hits {subject}|is"
    "|lights {subject}|strikes {subject}|washes over {subject}|rakes across {subject}|sits|glows",
    "fall": "fall|stretch|point|run|lean|are thrown|are cast|extend|trail off|reach|slant|spill",
    "shadow": "shadows|long shadows|cast shadows|the shadows|deep shadows|all the shadows",
    "casts": "casts|throws|drops|sends|leaves",
    "part": "side|half|cheek|edge|flank|wall|part|face",
    "dark": "dark|in shadow|in shade|unlit|black|lost in darkness|dim|shaded|left in the dark"
    "|underexposed|murky|shadowed|barely visible",
    "lit": "lit|bright|glowing|blown out|illuminated|gleaming|sunlit|shining|picked out|aglow",
    "weak": "weak|faint|slight|subtle|tiny|dim|small|feeble|low-power|gentle",
}
