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
    "|entering at the {side} and fading to the {other}"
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
)
LIT_SIDES = (
    "the {side} {part} is {lit}|the {side} {part} of {subject} is {lit}|brighter on the {side}"
    "|{subject} is {lit} on the {side}|highlights sit on the {side} of {subject}"
    "|only the {side} {part} catches the light|catchlights to the {side}|glints along the {side}"
    "|surfaces facing {side} are {lit}|{subject} faces the light on the {side}"
    "|a bright edge down the {side} {part}|the {side} is the lit side|hot spot at the {side}"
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
    "any": "light|light|lighting|key light|key|main light|illumination|light source|glow|beam",
    "hard day": "sun|sunlight|sunshine|direct sun|sunbeams",
    "low sun": "sunset|sunrise|golden hour|evening sun|low sun|dawn|late afternoon sun",
    "high sun": "midday sun|noon sun|summer sun",
    "soft day": "overcast|cloudy sky|daylight|skylight|open shade|dusk|twilight",
    "night": "moonlight|street lamp|streetlight|headlights|night light|floodlight|campfire",
    "hard indoors": "spotlight|bare bulb|lamp|flash|strobe|torch|desk lamp|fresnel|LED",
    "soft indoors": "window light|window|softbox|octabox|umbrella|doorway|panel|lampshade",
    "flame": "candle|candlelight|firelight|fireplace|lantern",
    "coloured": "neon|neon sign|gel|gelled strobe|stage light|screen glow|neon tube",
}
PLACES = {
    True: "indoors|inside|in a room|in an interior|under a roof",
    False: "outdoors|outside|in the open air|in an exterior|under the open sky",
}
FILLERS = {
    "subject": "the subject|the face|her face|his face|the model|a man|a woman|the child|the dog"
    "|a cat|the bottle|the vase|a bowl of fruit|the cake|the cup|the car|the building|the trees"
    "|the hills|the rocks|the table|the room|the street|the scene|the frame|everything|each object"
    "|the statue|the product|the watch|a chair|the boats|the fence|the wall|the people|the sphere",
    "topic": "portrait|headshot|still life|food photo|product shot|landscape|street scene|render"
    "|film still|kitchen|bedroom|office|cafe|forest|beach|city|wedding photo|close-up|interview"
    "|church|desert|garden|workshop|fashion shoot|painting|alley|field",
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
    "weak": "weak|faint|slight|subtle|tiny|dim",
}
