//Maya ASCII 2018 scene
//Codeset: 932
//Maya ASCII 2020 scene
currentUnit -l meter -a degree -t sec;
createNode polyNormal -n "step"; setAttr ".ics" -type "componentList" 1 "f[*]";createNode joint -n "root";
createNode joint -n "elbow" -p "root";
	setAttr ".t" -type "double3" 0 1 0 ;
createNode transform -n "body";
createNode mesh -n "shape" -p "body";
createNode mesh -n "orig" -p "body";
	setAttr ".io" yes;
	setAttr -s 4 ".uvst[0].uvsp[0:3]" -type "float2" 0 0 1 0 1 1 0 1;
	setAttr -s 4 ".vt[0:3]" 0 0 0 1 0 0 1 2 0 0 2 0;
	setAttr -s 4 ".ed[0:3]" 0 1 0 1 2 0 3 2 0 3 0 0;
	setAttr -ch 4 ".fc[0]" -type "polyFaces" f 4 0 1 -3 3 mu 0 4 0 1 2 3;
createNode tweak -n "tweak";
createNode groupParts -n "parts";
createNode skinCluster -n "skin";
	setAttr ".wl[0:3].w" 1 0 1 1 0 1 1 7 1 2 0 0.5 7 0.5;
	setAttr ".pm[7]" -type "matrix" 1 0 0 0 0 1 0 0 0 0 1 0 0 -100 0 1;
createNode animCurveTA -n "bend";
	setAttr ".tan" 2;
	setAttr ".ktv[0:1]" 0 0 1 90;
connectAttr "root.s" "elbow.is";
connectAttr "bend.o" "elbow.rz";
connectAttr "orig.w" "tweak.ip[0].ig";
connectAttr "tweak.og[0]" "parts.ig";
connectAttr "parts.og" "skin.ip[0].ig";
connectAttr "skin.og[0]" "step.ip"; connectAttr "step.out" "shape.i";
connectAttr "root.wm" "skin.ma[0]";
connectAttr "elbow.wm" "skin.ma[7]";
createNode joint -n "L˜rƒ\";
