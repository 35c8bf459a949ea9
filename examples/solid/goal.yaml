kind: goal
title: Make a 60 mm x 40 mm x 0.5 cm plate with a 10 mm hole
brief: Then change the hole to 0.5 in. The volume must then be 11366.616 mm3. Export it as STL.
domain: cad
agent: plate-maker
capabilities: [solid.*]
